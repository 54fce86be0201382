"""Text with no entities, a paragraph a line."""

from collections.abc import Iterable, Iterator

from chuviet.formats.entities._annotated import Annotated, described
from chuviet.formats.entities._records import Lines, Record, Settings


def read(lines: Lines, settings: Settings) -> Iterator[Record]:
    return (Record(Annotated(line, []), place) for place, line in lines if line.strip())


def write(records: Iterable[Record], settings: Settings) -> Iterator[str]:
    """Words, where they are known, are written as `chuviet segment` writes them."""
    for record in records:
        text, spans, words = record.item
        for span in spans:
            settings.notes.add(
                "entities dropped, as plain text holds none", record.place, described(text, span)
            )
        joined = (settings.joiner.join(text[start:end].split()) for start, end in words or ())
        yield (" ".join(joined) if words else on_one_line(record, settings)) + "\n"


def on_one_line(record: Record, settings: Settings) -> str:
    text = record.item.text.replace("\n", " ").replace("\r", " ")
    if text != record.item.text:
        kind = "the format holds a text on one line, so its line breaks become spaces"
        settings.lose("spacing", kind, record.place, remedy="add --sentences")
    return text
