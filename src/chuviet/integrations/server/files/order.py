"""What the page sends: files, and the command's options."""

from typing import Annotated, Literal, Self

from fastapi import HTTPException
from pydantic import BaseModel, ConfigDict, Field, ValidationError

MOST_COLUMNS, _MOST_MEMORIES = 1000, 100
_Names = Annotated[list[str], Field(max_length=MOST_COLUMNS)]


class Upload(BaseModel):
    model_config = ConfigDict(val_json_bytes="base64")

    name: str = Field(max_length=1000)
    data: bytes


class Order(BaseModel):
    model_config = ConfigDict(extra="forbid", cache_strings="keys", val_json_bytes="base64")

    file: Upload
    memory: list[Upload] = Field([], max_length=_MOST_MEMORIES)
    repair: bool = False
    sheet: str | None = None
    other_sheets: _Names = []
    """Those in which the same columns change too."""
    column: _Names | None = None
    """With None, a preview proposes some, and a result takes all of JSON."""
    header: bool | None = None
    """Whether a table has one. With None, a preview guesses, and a result assumes so."""
    into: _Names = []
    wrapped: bool = False
    encoding: Literal["utf-8", "cp1258", "cp1252"] = "utf-8"

    @classmethod
    def read(cls, body: bytes, max_bytes: int) -> Self:
        try:
            order = cls.model_validate_json(body)
        except ValidationError:
            raise HTTPException(422, "this is not what the page sends; reload it") from None
        if sum(len(upload.data) for upload in (order.file, *order.memory)) > max_bytes:
            raise HTTPException(413, f"the files may have {max_bytes:,} bytes; raise --max-file")
        return order
