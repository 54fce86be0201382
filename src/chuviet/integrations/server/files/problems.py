"""The command's refusals and warnings, told apart so that the page can say them in its own language."""

import mimetypes
import re
from typing import Any

from chuviet.integrations.server.files.job import Job

# The page's phrase for each, and what gives it away. The first that fits counts.
_SIGNS = {
    "fileTooLarge": "larger than the limit",
    "misnamedWorkbook": r"rename it so that it ends in \.xlsx",
    "misnamedDocument": r"rename it so that it ends in \.docx",
    "otherLetters": "has other letters",
    "oldFont": "from before Unicode",
    "oldOrLocked": r"has a password|does not read \.(?:doc|dot|odt|rtf) ",
    "wrongEncoding": "--encoding",
    "formulasStay": "formulas stay",
    "needsNewColumns": "in a new column",
    "columnTaken": "already a column|could be",
    "unevenRow": "the row has",
    "secondTable": "a second header",
    "emptyColumn": "holds no text",
    "reviewCut": "most doubtful rows",
    "noText": "has no text",
    "notTable": "has no header|is not XLSX|but not XLSX|JSON Lines has",
    "damaged": "damaged|not valid JSON|is not DOCX|not a Word document",
    "notReadable": "does not read|source code|is not text|is an archive|is compressed",
}
_MEDIA = ("image/", "audio/", "video/")
_QUOTED = re.compile(r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")
_ROW = re.compile(r", (?:line |row |[A-Z]+)(\d+)\b")


def described(problem: Exception, job: Job) -> dict[str, Any]:
    """A phrase's name, the file and the row that it is about, and the command's own words."""
    message = str(problem)
    about = next((path for path in job.memory if str(path) in message), job.source)
    ours = _QUOTED.sub("", message)  # without the user's text
    phrase = next((phrase for phrase, sign in _SIGNS.items() if re.search(sign, ours)), "refused")
    if about != job.source and phrase not in ("otherLetters", "fileTooLarge"):
        phrase = "notReview"
    elif phrase == "notReadable" and about.suffix in (".csv", ".tsv"):
        phrase = "notTable"
    elif phrase == "wrongEncoding" and (mimetypes.guess_type(about)[0] or "").startswith(_MEDIA):
        phrase = "notReadable"  # no encoding would help
    for path, upload in job.uploads.items():
        message = message.replace(str(path), upload.name)
    row = _ROW.search(ours)
    return {
        "phrase": phrase,
        "file": job.uploads[about].name,
        "row": int(row[1]) if row and phrase != "notReadable" else None,
        "detail": message.replace(str(job.folder), ""),
    }
