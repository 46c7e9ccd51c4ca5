"""What can be said of a source without reading it. Nothing heavy is imported here."""

import hashlib
import re
from pathlib import Path
from urllib.parse import unquote

STANDARD_INPUT = "-"
SQLITE_SIGNATURE = b"SQLite format 3\0"
_URL = re.compile(r"[A-Za-z][\w+]+://")
_SECRET = re.compile(
    r":/+[^:/]*:(?P<login>.*)@|(?:password|passwd|pwd|secret|token|odbc_connect)=(?P<option>[^&]*)",
    re.IGNORECASE | re.DOTALL,
)


def is_url(source: object) -> bool:
    return isinstance(source, str) and _URL.match(source) is not None


def without_password(text: str, source: str | None = None) -> str:
    """`text`, less any password in the address `source`, which by default is the text itself."""
    if source is None:
        return _SECRET.sub(_starred, text)
    secrets = {match["login"] or match["option"] or "" for match in _SECRET.finditer(source)}
    secrets |= {unquote(secret) for secret in secrets}
    # A driver that misreads an unescaped @ quotes the password's tail as the host.
    secrets |= {part for secret in secrets if "@" in secret for part in re.split("[@:/?]", secret)}
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, "***")
    return text


def file_fingerprint(path: Path) -> str:
    """Changes when the file's contents do, and not when it is only saved again."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _starred(match: re.Match[str]) -> str:
    start, end = match.span("option" if match["login"] is None else "login")
    return match.string[match.start() : start] + "***" + match.string[end : match.end()]
