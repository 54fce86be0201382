"""Running a plain function over a document, so that the readers are tested without a model."""

import io

from chuviet.formats._any_file import edit_file
from chuviet.formats._file_job import FileOptions, Task


def edited(source, kind, change, **options):
    """`change` gets each paragraph's text. The result has the type of `source`."""
    return _run(source, kind, lambda paragraph: change(paragraph.text), options)


def read(source, kind, **options):
    """Each paragraph's place and text. Reading must change nothing."""
    found = []
    result = _run(source, kind, lambda paragraph: found.append(paragraph) or paragraph.text, options)
    assert kind == "docx" or result == source
    return [(place, text) for text, place in found]


def texts(source, kind, **options):
    return [text for _, text in read(source, kind, **options)]


def replacing(**words):
    return lambda text: " ".join(words.get(word, word) for word in text.split(" "))


def _run(source, kind, change, options):
    task, result = (
        Task(bytes, paragraphs=lambda paragraphs: list(map(change, paragraphs)), converts=True),
        io.BytesIO(),
    )
    options = FileOptions(format=kind, **{"wrapped": kind == "text", "threads": 1, **options})
    edit_file(task, options, io.BytesIO(source.encode() if isinstance(source, str) else source), result)
    return result.getvalue().decode() if isinstance(source, str) else result.getvalue()
