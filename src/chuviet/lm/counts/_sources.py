"""Ready-made counts, binary or JSON Lines, as input to the native counter."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from chuviet import _native
from chuviet.errors import InputError
from chuviet.formats._count_lines import CountLine, read_count_lines
from chuviet.lm._preparation import AS_WRITTEN, Preparation
from chuviet.lm.counts._trie import CountTrie
from chuviet.store._container import Container, is_container

_BATCH = 1 << 16


class CountSources:
    def __init__(self, files: Sequence[Path], loaded: Sequence[Container], encoding: str) -> None:
        self._tries = [CountTrie(container) for container in loaded]
        self._tries += [CountTrie.open(file) for file in files if is_container(file)]
        for trie in self._tries:
            trie.container.release_pages()
        self._line_files = [file for file in files if not is_container(file)]
        self._encoding = encoding

    def order(self, wanted: int | None) -> int:
        """The order that the sources share, unless a lower one is wanted."""
        orders = [(trie.order, trie.container.name) for trie in self._tries]
        for file in self._line_files:
            highest = 1
            for line in read_count_lines(file, self._encoding):
                highest = max(highest, len(line.context) + 1)
                if wanted and highest >= wanted:
                    break
            orders.append((highest, str(file)))
        order, name = min(orders)
        if wanted is None and order < max(orders)[0]:
            raise InputError(
                f"{name} holds counts up to order {order}, and {max(orders)[1]} up to {max(orders)[0]}; "
                f"give --order {order} to do without the longer n-grams"
            )
        if wanted and wanted > order:
            raise InputError(f"{name} holds counts up to order {order}, which cannot give order {wanted}")
        return order if wanted is None else wanted

    def preparation(self, wanted: Preparation) -> Preparation:
        recorded = {trie.preparation for trie in self._tries}
        for file in self._line_files:
            for line in islice(read_count_lines(file, self._encoding), 1):
                recorded |= _recorded(line, file)
        if len(recorded | ({wanted} - {AS_WRITTEN})) > 1:
            raise InputError(
                "these counts were made with other units or normalisation, so they cannot be combined"
            )
        return recorded.pop() if recorded else wanted

    def feed(self, native: _native.Counts, order: int, preparation: Preparation) -> None:
        for trie in self._tries:
            for level in range(order):
                for ngrams, counts in trie.rows(level):
                    used, places = np.unique(ngrams, return_inverse=True)
                    words = [trie.words[word] for word in used.tolist()]
                    native.add_counts(words, level + 1, places.astype(np.uint32), counts, False)
        batch = _Batch(native, preparation)
        for file in self._line_files:
            # Files of a higher order list no unigrams, and </s> is in them only as a follower.
            sum_followers = order == 1 and all(
                line.context for line in read_count_lines(file, self._encoding)
            )
            for line in read_count_lines(file, self._encoding):
                if line.preparation and _recorded(line, file) != {preparation}:
                    raise InputError(
                        f"{file} has a line with another preparation than its first; if files were joined "
                        "or sorted, give the --units, --vietnamese and --lowercase that it was counted with"
                    )
                context = line.context
                if sum_followers and len(context) == 1:
                    batch.add([], line.followers, totals=False)
                if 0 < len(context) <= order:
                    batch.add(
                        context[:-1],
                        {context[-1]: max(line.total, sum(line.followers.values()))},
                        totals=True,
                    )
                if len(context) < order:
                    batch.add(context, line.followers, totals=False)
        batch.flush()


def _recorded(line: CountLine, file: Path) -> set[Preparation]:
    try:
        return {Preparation.stored(line.preparation)} if line.preparation else set()
    except (TypeError, ValueError):
        raise InputError(f'{file}: its "preparation" cannot be read; count the text again') from None


class _Batch:
    def __init__(self, native: _native.Counts, preparation: Preparation) -> None:
        self._native = native
        self._preparation = preparation
        self._start()

    def _start(self) -> None:
        self._places: dict[str, int] = {}
        self._groups: defaultdict[tuple[int, bool], tuple[array[int], array[int]]] = defaultdict(
            lambda: (array("I"), array("Q"))
        )
        self._size = 0

    def add(self, context: list[str], followers: dict[str, int], *, totals: bool) -> None:
        places = self._places
        ngrams, counts = self._groups[len(context) + 1, totals]
        prefix = [places.setdefault(word, len(places)) for word in context]
        for word in followers:
            ngrams.extend(prefix)
            ngrams.append(places.setdefault(word, len(places)))
        counts.extend(followers.values())
        self._size += len(followers)
        if self._size >= _BATCH:
            self.flush()

    def flush(self) -> None:
        words = (
            self._preparation.spell("\n".join(self._places).encode()).decode().split("\n")
            if self._places
            else []
        )
        for (length, totals), (ngrams, counts) in self._groups.items():
            self._native.add_counts(words, length, ngrams, counts, totals)
        self._start()
