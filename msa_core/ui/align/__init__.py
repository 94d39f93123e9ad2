"""The sections of the Align page."""
