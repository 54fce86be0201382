"""What a split wrote in its folder. Only those files may be replaced, as their names were not the user's."""

import hashlib
from pathlib import Path

from chuviet._files import kind_of
from chuviet.errors import InputError

RECORD_NAME = ".chuviet-split"


def record_line(part: Path, digest: str) -> str:
    return f"{digest}  {part.name}\n"  # as sha256sum writes it


def is_recorded(part: Path) -> bool:
    record = part.with_name(RECORD_NAME)
    return (
        part.is_file()
        and record.is_file()
        and record_line(part, _digest(part)).encode() in record.read_bytes()
    )


def check_unrecorded(part: Path, new_digest: str) -> None:
    """A file that is not ours may be replaced only if nothing is lost."""
    if kind_of(part) and _digest(part) != new_digest:
        raise InputError(
            f"{part} is not as an earlier split left it, and this one would overwrite it; "
            "choose another folder, or delete it first"
        )


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
