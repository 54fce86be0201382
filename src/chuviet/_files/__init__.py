"""How every layer reads and writes the user's files. Read `reading.py` first, and then `writing.py`."""

from chuviet._files.kinds import Kind, kind_of
from chuviet._files.reading import (
    STDIN,
    AnyPath,
    ArchiveError,
    content_suffix,
    name_of,
    names_a_file,
    read_blocks,
    read_bytes,
    read_lines,
    split_lines,
)
from chuviet._files.writing import (
    atomic_file,
    atomic_files,
    atomic_stream,
    check_output,
    is_stream,
    protect_inputs,
    same_file,
)

__all__ = [
    "STDIN",
    "AnyPath",
    "ArchiveError",
    "Kind",
    "atomic_file",
    "atomic_files",
    "atomic_stream",
    "check_output",
    "content_suffix",
    "is_stream",
    "kind_of",
    "name_of",
    "names_a_file",
    "protect_inputs",
    "read_blocks",
    "read_bytes",
    "read_lines",
    "same_file",
    "split_lines",
]
