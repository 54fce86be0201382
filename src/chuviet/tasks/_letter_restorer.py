"""Restoration under a model of characters, where each letter is a position of the lattice."""

import math
from collections import defaultdict

from chuviet import _native
from chuviet.lm._ngram import BEGIN, END, Ngram
from chuviet.lm._preparation import SPACE
from chuviet.search._lattice import decode
from chuviet.tasks._restorer_model import Syllables, Versions
from chuviet.text import _decode, _encode, sentences, strip

# With this share of its words marked, a sentence is taken to be finished.
_ACCENTED_SHARE = 0.5


class LetterRestorer:
    """An Engine that changes only words that have no marks at all."""

    def __init__(self, model: Ngram) -> None:
        self._model = model
        self._marked_forms: defaultdict[str, list[str]] = defaultdict(list)
        for letter in sorted(
            {word.lower() for word in model.words if len(word) == 1 and strip(word) != word}
        ):
            self._marked_forms[strip(letter)].append(letter)

    def restore(self, text: bytes, search: _native.SearchOptions) -> bytes:
        return b"".join(self.analyse(line, search, 1)[1][0][0] for line in text.splitlines(keepends=True))

    def analyse(
        self, encoded: bytes, search: _native.SearchOptions, count: int
    ) -> tuple[Syllables, Versions]:
        text = _decode(encoded)
        forms = [[character] for character in text]
        spans = []
        for sentence in sentences(text):
            words = [token for token in sentence if token.kind == "word"]
            bare = [word for word in words if word.text.isascii()]
            spans += [(word.start, word.end) for word in words]
            for word in bare if len(bare) >= (1 - _ACCENTED_SHARE) * len(words) else ():
                for at, letter in enumerate(word.text, word.start):
                    marked = self._marked_forms.get(letter.lower(), [])
                    forms[at] += [form.upper() if letter.isupper() else form for form in marked]

        rows, places = [], {}
        for at, character in enumerate(text):
            if character == "\n" and at + 1 < len(text):
                rows += [[(END, 0.0)], [(BEGIN, 0.0)]]
            elif character not in "\r\n\ufeff":
                places[at] = len(rows)
                rows.append([(self._id(form), 0.0) for form in forms[at]])
        paths, posteriors, total = decode(self._model, rows, search, count)
        versions = [
            "".join(
                options[path.choices[places[at]] if at in places else 0] for at, options in enumerate(forms)
            )
            for path in paths
        ]
        shares = {at: posteriors[row][paths[0].choices[row]] for at, row in places.items()}
        syllables = [
            (start, end, versions[0][start:end], min(math.prod(shares[at] for at in range(start, end)), 1.0))
            for start, end in spans
        ]
        probs = [min(10 ** (path.score - total), 1.0) for path in paths]
        return syllables, list(zip(map(_encode, versions), probs, strict=True))

    def _id(self, character: str) -> int:
        word = SPACE if character.isspace() else character
        known = self._model.native.word_id
        return known(_encode(word)) or known(_encode(word.swapcase()))
