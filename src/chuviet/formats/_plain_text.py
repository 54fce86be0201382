"""Text with no entities, a paragraph a line."""

from collections.abc import Iterable, Iterator

from chuviet.formats._annotated import Annotated, described
from chuviet.formats._records import Lines, Notes, Record, Settings
from chuviet.formats._tags import joined_words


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
        yield (
            " ".join(joined_words(record, settings)) if words else on_one_line(record, settings.notes)
        ) + "\n"


def on_one_line(record: Record, notes: Notes) -> str:
    text = record.item.text.replace("\n", " ").replace("\r", " ")
    if text != record.item.text:
        notes.add("texts whose line breaks became spaces", record.place)
    return text
