"""The shapes of tasks/_answers.py, described for OpenAPI. Tests hold the two together."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

_Given = Annotated[str, Field(description="The text that was sent.")]


class _Span(BaseModel):
    start: int = Field(description="In code points of the text that was sent, not UTF-16 units.")
    end: int
    text: str


class Syllable(_Span):
    confidence: float = Field(description="The probability that the syllable is right.")


class Alternative(BaseModel):
    text: str
    probability: float


class Restored(BaseModel):
    text: str = Field(description="The text with its marks.")
    syllables: list[Syllable]
    alternatives: list[Alternative] = Field(description="Readings of the whole text, best first.")


class Edit(_Span):
    kind: str = Field(description="chat, marks, spacing or encoding.")
    confidence: float = Field(description="The probability that the edit is right.")


class Repaired(BaseModel):
    text: str = Field(description="The text with its edits made.")
    edits: list[Edit] = Field(description="In order. Each one's text takes the place of its span.")


class Suggestion(BaseModel):
    text: str
    score: float = Field(description="The probability that this comes next.")


class Suggested(BaseModel):
    text: _Given
    suggestions: list[Suggestion] = Field(description="Best first.")


class Word(_Span):
    pass


class Segmented(BaseModel):
    text: _Given
    words: list[Word]


class Entity(_Span):
    label: str
    score: float


class Tagged(BaseModel):
    text: _Given
    entities: list[Entity] = Field(description="An entity comes before those nested in it.")


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class Refusal(BaseModel):
    detail: str = Field(description="What is wrong.")
