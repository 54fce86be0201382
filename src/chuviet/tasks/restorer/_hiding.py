"""An engine that reads text without its soft hyphens and zero-width characters, and leaves them in place."""

from chuviet import _native
from chuviet.tasks.restorer._model import Engine, Syllables, Versions
from chuviet.text._invisible import Visible, on_visible


class Hiding:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def restore(self, text: bytes, search: _native.SearchOptions, /) -> bytes:
        return on_visible(lambda shown: self._engine.restore(shown, search), text)

    def analyse(
        self, text: bytes, search: _native.SearchOptions, count: int, /
    ) -> tuple[Syllables, Versions]:
        visible = Visible(text)
        syllables, versions = self._engine.analyse(visible.shown, search, count)
        if not visible.hides:
            return syllables, versions
        return (
            [(*visible.as_typed(start, end, word), confidence) for start, end, word, confidence in syllables],
            [(_native.with_invisible(text, visible.shown, version), chance) for version, chance in versions],
        )
