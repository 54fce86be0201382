"""A recurrent model in its container."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO

from chuviet.lm._arrays import Array
from chuviet.lm._predictor import ListedScores, Scored, check_description, checked_scores, stored_words
from chuviet.lm._preparation import Preparation, split_sentences
from chuviet.lm.rnn._network import RnnModel, RnnState
from chuviet.store._container import Container, ContainerWriter


def write_rnn(file: BinaryIO, onnx: bytes, vocabulary: Sequence[str], manifest: dict[str, Any]) -> None:
    writer = ContainerWriter(file)
    writer.add("words", "".join(f"{word}\n" for word in vocabulary).encode())
    writer.add("network", onnx)
    writer.finish({"kind": "rnn"} | manifest)


class StoredRnn:
    def __init__(self, container: Container) -> None:
        self.container = container
        check_description(container)
        with container.reading():
            self.preparation = Preparation.stored(container.manifest["preparation"])
            self.words = stored_words(container)
            self._network = RnnModel(bytes(container.arrays["network"]), self.words)
        container.release_pages()  # ONNX Runtime has its own copy

    def info(self) -> dict[str, Any]:
        return self.container.manifest | {"vocabulary": len(self.words), "bytes": len(self.container.bytes)}

    def knows(self, word: bytes) -> bool:
        return word == b"<s>" or word.decode() in self._network

    def score_lines(self, text: bytes, bos: bool, eos: bool) -> ListedScores:
        start = self._network.start(bos=bos)
        return ListedScores([self._score(start, words, eos)[0] for words in split_sentences(text)])

    def score_running(self, blocks: Iterable[bytes]) -> Iterator[ListedScores]:
        state = self._network.start()
        for block in blocks:
            lines = []
            for words in split_sentences(block):
                scored, state = self._score(state, words, eos=True)
                lines.append(scored)
            yield ListedScores(lines)

    def _score(self, state: RnnState, words: list[str], eos: bool) -> tuple[list[Scored], RnnState]:
        tokens = [*words, "</s>"] if eos else words
        scores, state = self._network.read(state, tokens)
        pairs = zip(checked_scores(scores, self.container).tolist(), tokens, strict=True)
        return [(score, 0, word not in self._network) for score, word in pairs], state

    def state_after(self, words: list[str], *, bos: bool = True) -> RnnState:
        return self._network.read(self._network.start(bos=bos), words)[1]

    def advance(self, state: RnnState, word: str) -> RnnState:
        return self._network.read(state, [word])[1]

    def state_key(self, state: RnnState) -> RnnState:
        return state

    def distribution(self, state: RnnState) -> Array:
        return self._network.distribution(state)
