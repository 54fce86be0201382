"""Small Word documents, written by hand."""

import io
import zipfile

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
_ROOTS = {"header": "hdr", "footer": "ftr"}


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs):
    """Of runs, or of texts that are bold and plain in turn."""
    made = (item if item[:1] == "<" else run(item, "<w:b/>" * (n % 2)) for n, item in enumerate(runs))
    return f"<w:p>{''.join(made)}</w:p>"


def docx(body, **others):
    """`others` hold what is in such parts as `header`, `footnotes` and `styles`."""
    types = {"document": "document.main", **{name: name for name in others}}
    overrides = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{_TYPE}.{kind}+xml"/>'
        for name, kind in types.items()
    )
    package = "http://schemas.openxmlformats.org/package/2006"
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{package}/content-types"><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{overrides}</Types>',
        "_rels/.rels": f'<Relationships xmlns="{package}/relationships">'
        f'<Relationship Id="r1" Type="{_RELATION}" Target="word/document.xml"/></Relationships>',
    }
    for name, content in {"document": f"<w:body>{body}</w:body>", **others}.items():
        root = _ROOTS.get(name, name)
        parts[f"word/{name}.xml"] = f'<?xml version="1.0"?>\r\n<w:{root} {W}>{content}</w:{root}>'
    return packed(parts)


def packed(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def parts_of(document):
    with zipfile.ZipFile(io.BytesIO(document)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}
