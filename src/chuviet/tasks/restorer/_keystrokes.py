"""Decoding Telex and VNI, by the source of candidates in native/restore/sources/keystrokes.cpp."""

from chuviet.search._lattice import search_options
from chuviet.tasks._edits import Edit, apply_edits
from chuviet.tasks.restorer._model import FAST, RestorerModel
from chuviet.text import _decode, _encode
from chuviet.text._invisible import Visible

# A word's letter case is weighed against its chance as English or a code, so it counts in full.
_WEIGHTS = FAST._replace(letter_case=1.0)


class KeystrokeDecoder:
    """Adds only the marks that keys stand for. Threads may share one."""

    def __init__(self, model: RestorerModel, keys: str) -> None:
        """`keys` is telex, vni or auto."""
        self._editor = model.editor(_WEIGHTS, keystrokes=("telex", "vni") if keys == "auto" else (keys,))
        self._search = search_options("beam", None)

    def decode(self, text: str) -> list[Edit]:
        """An edit for each word that is keystrokes, in order."""
        return self._edits(Visible(_encode(text)))

    def rewrite(self, text: bytes) -> bytes:
        """The text with those edits made, without holding them all at once."""
        visible = Visible(text)
        if not visible.hides:
            return self._editor.settle_tokens(text, self._search)
        return _encode(apply_edits(_decode(text), self._edits(visible)))

    def _edits(self, visible: Visible) -> list[Edit]:
        edits = self._editor.token_edits(visible.shown, self._search)
        return [Edit(*visible.as_typed(start, end, word)) for start, end, word, _ in edits]
