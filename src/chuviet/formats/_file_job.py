"""Running a task over one file: telling what it is, refusing slips, and giving its new bytes."""

import codecs
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, get_args

from chuviet._files import (
    STDIN,
    ArchiveError,
    Kind,
    atomic_stream,
    name_of,
    protect_inputs,
    read_blocks,
    read_bytes,
    same_file,
)
from chuviet._parallel import BLOCK_BYTES, ordered_map, thread_count
from chuviet.errors import InputError
from chuviet.formats._old_text import Conversion
from chuviet.formats.documents._kinds import TITLES, Format, is_unread, named_format, refuse_unread
from chuviet.formats.tables._bom import ExcelWatch, with_bom
from chuviet.formats.tables._kinds import CSV, XLSX, named_kind
from chuviet.formats.tables._table import Columns, folded

if TYPE_CHECKING:
    from chuviet.formats.documents._engine import Rewrite
    from chuviet.formats.tables._editing import RowEditor

_DROPS_BOM = ("utf-8-sig", "utf-16", "utf-32")


class Task(NamedTuple):
    """What is done to the text."""

    function: Callable[[bytes], bytes]
    """Changes lines of UTF-8, and keeps their number."""
    verbatim: bool = True
    """Whether it copies what it does not edit, BOMs and line endings included, and may replace its input."""
    documents: bool = True
    """Whether its result can stand in a document."""
    answers: Callable[[list[str]], Iterable[str]] | None = None
    """If given, it gets each cell of a table whole."""
    paragraphs: "Rewrite | None" = None
    """If given, it gets a document's paragraphs with their places."""
    lines: "Rewrite | None" = None
    """If given, it gets plain lines with their places. They may be blank, and end in a carriage return."""
    rows: "Callable[[str], RowEditor] | None" = None
    """If given, it makes what edits a table. Its argument starts each of the table's places."""
    together: bool = False
    """Whether the user has asked it to read a table's columns as one text."""
    finish: Callable[[], None] = lambda: None
    """Called once all text is edited, and before the output takes its place."""
    own_files: Sequence[Path] = ()
    """What it reads or writes by itself, and no output may replace."""
    converts: bool = False
    """Whether it reads text in the fonts from before Unicode."""
    conversion: Conversion | None = None
    wrapped: Callable[[Iterator[bytes]], Iterator[bytes]] | None = None
    """If given, it answers for the blocks of wrapped text, and need not keep their lines."""


class FileOptions(NamedTuple):
    """How a file is read and written."""

    column: Sequence[str] = ()
    into: Sequence[str] = ()
    sheet: str | None = None
    format: Format | None = None
    wrapped: bool = False
    bom: bool | None = None
    encoding: str = "utf-8"
    threads: int | None = None
    headless: bool = False

    def check(self) -> None:
        if self.format not in (None, *get_args(Format)):
            raise InputError(f"the format must be one of {', '.join(get_args(Format))}, not {self.format!r}")
        if not self.column and (self.into or self.sheet is not None):
            raise InputError("--into and --sheet need --column")
        if self.column and self.format == "text":
            raise InputError("--format text reads plain lines, which have no --column; leave out one of them")
        if not all(map(folded, [*self.column, *self.into])):
            raise InputError("a column's name cannot be empty")
        if self.into and len(self.into) != len(self.column):
            raise InputError("give one --into for each --column, in the same order")


class FileJob:
    def __init__(
        self,
        task: Task,
        options: FileOptions,
        source: Path,
        output: Path | None,
        *,
        lines: bytes | None = None,
        waits: Callable[[], bool] = lambda: False,
    ) -> None:
        """`lines` stand for the source's. While `waits` holds, whoever feeds us wants the results so far."""
        options.check()
        protect_inputs(output, task.own_files)
        if task.together and len(options.column) < 2:
            raise InputError("--together needs --column at least twice")
        self._task, self._options, self._source, self._output = task, options, source, output
        self._lines, self._waits = lines, waits
        self._watch = ExcelWatch(options.encoding)
        # Standard input may be the output, which has a name.
        is_output = lines is None and source == STDIN and same_file(source, output)
        self._named = output if output and is_output else source
        self.is_edit = task.verbatim or bool(options.into)

    def save(self, check: Callable[[Iterator[bytes]], Iterator[bytes]] = iter) -> None:
        """Write the output, whole or not at all. What `check` raises leaves the old file."""
        assert self._output
        kind, pieces = self.result()
        if not self.is_edit:
            protect_inputs(self._output, [self._source])
        with atomic_stream(self._output, kind, edit=same_file(self._source, self._output)) as file:
            for piece in check(pieces):
                file.write(piece)

    def result(self) -> tuple[Kind, Iterator[bytes]]:
        """The output's kind, and its bytes as they are made."""
        options = self._options
        kind, pieces = self._read()
        if options.bom is not None and kind not in ("workbook", "document"):
            pieces = with_bom(pieces, options.bom)
        elif self._output and self._output.suffix.lower() == ".csv":
            pieces = self._watch.marked(pieces)
        return kind, self._finished(pieces)

    def _finished(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        yield from pieces
        self._task.finish()

    def _read(self) -> tuple[Kind, Iterator[bytes]]:
        options = self._options
        document = options.format or named_format(self._named)
        if document == "json" and not options.format:
            is_table, blocks = is_json_lines(
                self._blocks(verbatim=True),
                even_one=bool(options.into) or self._task.together or not self._task.documents,
            )
            return self._table(blocks) if is_table else self._document("json", blocks)
        if not document and (options.column or named_kind(self._named)):
            return self._table(self._blocks(verbatim=True))
        if not document:
            refuse_unread(self._named)
        if document == "docx":
            if self._lines is not None:
                raise InputError("DOCX is read from --input or standard input, not from TEXT")
            return self._document("docx", read_bytes(self._source, BLOCK_BYTES, None))
        if options.wrapped and self._task.wrapped and document in (None, "text"):
            return "lines" if options.format else "text", self._task.wrapped(
                self._text_blocks(verbatim=False)
            )
        if options.wrapped or document not in (None, "text"):
            return self._document(document or "text", self._text_blocks(verbatim=True))
        blocks, threads = self._text_blocks(verbatim=self._task.verbatim), thread_count(options.threads)
        mapped = partial(ordered_map, threads=threads, must_finish=lambda _: self._waits())
        if rewrite := self._task.lines:
            pieces = mapped(partial(_edit_lines, rewrite), _numbered(blocks))
        else:
            pieces = mapped(self._task.function, blocks)
        return "lines" if options.format else "text", pieces

    def _blocks(self, *, verbatim: bool) -> Iterator[bytes]:
        if self._lines is not None:
            return self._watch.read([self._lines])
        encoding = self._options.encoding
        return self._watch.read(read_blocks(self._source, encoding, size=BLOCK_BYTES, verbatim=verbatim))

    def _text_blocks(self, *, verbatim: bool) -> Iterator[bytes]:
        """Of what is taken for text, but may be a file that has lost its name, as on a pipe."""
        try:
            yield from self._blocks(verbatim=verbatim)
        except ArchiveError:
            word = "add --format docx" if self._task.documents else "save its text as .txt"
            raise InputError(
                f"{name_of(self._source)} is an archive or an office document; "
                f"for a Word document, {word}, and for an Excel workbook, add --column"
            ) from None

    def _document(self, document: Format, blocks: Iterator[bytes]) -> tuple[Kind, Iterator[bytes]]:
        from chuviet.formats.documents._engine import by_block, edited_parts
        from chuviet.formats.documents._readers import edited_document

        task, options = self._task, self._options
        self._check_document(document)
        rewrite = task.paragraphs or by_block(task.function)
        edit = partial(edited_parts, rewrite=rewrite, threads=options.threads, waits=self._waits)
        name, conversion = name_of(self._source), task.conversion
        pieces = edited_document(
            blocks, document, name, edit, paths=options.column, encoding=options.encoding,
            converts=task.converts, family=conversion.family if conversion else None,
        )  # fmt: skip
        if document == "docx" and conversion:  # the runs in other fonts have not been read yet
            rest = partial(edit, rewrite=lambda found: [conversion.rest(text) for text, _ in found])
            pieces = edited_document(pieces, document, name, rest, converts=True)
        if document in ("html", "srt") and codecs.lookup(options.encoding).name in _DROPS_BOM:
            pieces = with_bom(pieces, True)  # it is all that tells a browser or a player the encoding
        kinds: dict[Format, Kind] = {"docx": "document", "json": "table"}
        return kinds.get(document, "lines" if options.format == "text" else "text"), pieces

    def _check_document(self, document: Format) -> None:
        options, output, title = self._options, self._output, TITLES[document]
        this = f"{name_of(self._source)} is {title}"
        if not self._task.documents:
            if document == "text":
                raise InputError("--wrapped keeps the text's lines, so it has no place for these answers")
            remedy = "save its text as .txt" if document == "docx" else "to read its lines, add --format text"
            raise InputError(f"{this}, and these answers cannot stand in a document; {remedy}")
        if options.into or options.sheet is not None or self._task.together:
            raise InputError(f"--into, --sheet and --together are for tables, and {this}")
        if options.column and document != "json":
            raise InputError(f"--column is for tables and JSON, and {this}")
        if options.bom and document in ("docx", "json"):
            raise InputError(f"--bom is for CSV, TSV and plain text, and {this}")
        if not output or document == "text" or output.suffix.lower() == self._named.suffix.lower():
            return
        named = named_format(output)
        says_text = document == "docx" and output.suffix.lower() == ".txt"
        if named != document and (named or named_kind(output) or is_unread(output) or says_text):
            raise InputError(f"the document is {title} and stays so, which the name {output} does not say")
        if named == named_format(self._named) == "docx":  # Word would refuse to open it
            raise InputError(f"the document keeps its format, so {output} must end in {self._named.suffix}")

    def _table(self, blocks: Iterator[bytes]) -> tuple[Kind, Iterator[bytes]]:
        from chuviet.formats.tables._editing import Editor, edited_table

        task, options, source = self._task, self._options, self._source
        if options.wrapped:
            raise InputError(f"--wrapped is for plain text, and {name_of(source)} is a table")
        rows = task.rows("") if task.rows else None
        editor = Editor(task.function, task.answers, options.threads, self._waits, rows)
        columns = Columns(
            options.column,
            options.into,
            converts=task.converts,
            conversion=task.conversion,
            headless=options.headless,
        )
        kind, pieces = edited_table(source, blocks, columns, options.sheet, editor)
        if not options.column:
            try:
                any(pieces)  # the reader refuses, and lists the columns
            except InputError as error:
                other_way = "" if kind == XLSX else "; to read it as plain lines, add --format text"
                raise InputError(f"{error}{other_way}") from None
        self._check_table(kind)
        if kind == CSV and codecs.lookup(options.encoding).name in _DROPS_BOM:
            return "table", with_bom(pieces, True)  # decoding took it away, and Excel needs it
        return "workbook" if kind == XLSX else "table", pieces

    def _check_table(self, kind: str) -> None:
        source, output = self._source, self._output
        if output and named_kind(output) not in (None, kind):
            raise InputError(f"the table is {kind} and stays so, which the name {output} does not say")
        if self._options.bom and kind != CSV:
            raise InputError(f"--bom is for CSV, TSV and plain text, and {name_of(source)} is {kind}")
        if not output or not named_kind(source) == named_kind(output) == XLSX:
            return
        if output.suffix.lower() != source.suffix.lower():  # Excel would refuse to open it
            raise InputError(f"the workbook keeps its format, so {output} must end in {source.suffix}")


def _numbered(blocks: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    line = 1
    for block in blocks:
        yield line, block
        line += block.count(b"\n")


def _edit_lines(rewrite: "Rewrite", numbered: tuple[int, bytes]) -> bytes:
    from chuviet.formats.documents._engine import Paragraph

    first, block = numbered
    lines = [Paragraph(line, f"line {at}") for at, line in enumerate(block.decode().split("\n"), first)]
    return "\n".join(rewrite(lines)).encode()


def is_json_lines(blocks: Iterator[bytes], *, even_one: bool) -> tuple[bool, Iterator[bytes]]:
    """Whether a file named .json has an object on each line, and its blocks again."""
    head = b""
    for block in blocks:
        head += block
        first, _, rest = head.removeprefix(codecs.BOM_UTF8).lstrip().partition(b"\n")
        if rest.strip() or len(head) - len(first) > BLOCK_BYTES:
            break
    blocks = chain([head], blocks)
    if not first.startswith(b"{") or not (rest.lstrip().startswith(b"{") or (even_one and not rest.strip())):
        return False, blocks
    try:
        json.loads(first, parse_int=len, object_pairs_hook=len)
    except (ValueError, RecursionError):
        return False, blocks
    return True, blocks
