"""Item names that make a valid file name on Linux, macOS and Windows alike."""

import re
import unicodedata

from msa_core.errors import MsaError

MAX_NAME_BYTES = 180

_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|\ud800-\udfff]')
_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]) *(?:\.|$)")


def checked_name(name: str) -> str:
    """Return the name as it is stored, or raise if it is not a valid name."""
    name = unicodedata.normalize("NFC", name).strip()
    if not name:
        raise MsaError("The name is empty. Give one, such as 'support-2026'.")
    if _FORBIDDEN.search(name) or name.startswith(".") or name.endswith("."):
        raise MsaError(
            f'{name[:60]!r} cannot be a name. Give a plain name, not a path: without / \\ : * ? " < > | '
            "and with no dot at either end."
        )
    if len(name.encode()) > MAX_NAME_BYTES:
        raise MsaError(f"The name '{name[:20]}…' is over {MAX_NAME_BYTES} bytes long. Shorten it.")
    if _DEVICE.match(name):
        raise MsaError(f"Windows keeps the name '{name}' for a device. Choose another.")
    return name


def suggested_name(text: str) -> str:
    """Return a valid name close to any text, such as a file's stem. It leaves room for a suffix."""
    name = _FORBIDDEN.sub("-", unicodedata.normalize("NFC", text))
    name = name.encode()[: MAX_NAME_BYTES - 30].decode(errors="ignore")
    name = re.sub(r"^[.\s]+|[.\s]+$", "", name)
    return f"my-{name}" if _DEVICE.match(name) else name or "untitled"
