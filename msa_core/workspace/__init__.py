"""The one folder that holds whatever a user makes."""

from msa_core.workspace.store import CATEGORIES, Entry, Workspace, checked_name, suggested_name

__all__ = ["CATEGORIES", "Entry", "Workspace", "checked_name", "suggested_name"]
