"""Running --column in this process, with an edit that is easy to predict."""

from chuviet.cli._job import Job
from chuviet.cli._transform import by_line


def edited(path, column="text", *, answer=None, into=None, sheet=None, threads=1, **options):
    """The new file. Without an `answer` for each cell, blocks of lines are put in ASCII capitals."""
    output = path.with_stem("edited")
    function = by_line(answer) if answer else bytes.upper
    Job(None, path, output, repeated(column), repeated(into), sheet, threads=threads, **options).run(function)
    return output


def repeated(names):
    return [names] if isinstance(names, str) else names


def capitals(text):
    return "".join(letter.upper() if letter.isascii() else letter for letter in text)
