"""The workers' side of the Spark integration, and the native counter's, without Spark."""

import random
from collections import Counter

import pyarrow as pa
import pytest
from hypothesis import given, settings, strategies as st

from chuviet import InputError
from chuviet.integrations.spark._arrow import add_block, map_column, pack_windows, prepare_sentences
from chuviet.lm.counts._counting import RemoteCorpus
from tests.lm.reference import METHODS
from tests.lm.samples import arrays, sentences, train

ODD_LINES = [
    "",
    " ",
    "\ufefftừ1",
    "<s> từ1 </s> từ2",
    "<unk> từ0\t\0từ3\r\ntừ1",
    "HOÀ hòa\u00a0hoa\u0300, 12 😀",
]


class Windows(RemoteCorpus):
    """Does a cluster's part by plain counting, and delivers the counts in a random order."""

    def __init__(self, lines, seed=0, block_bytes=1000):
        super().__init__("the lines")
        self.lines, self.random, self.block_bytes = lines, random.Random(seed), block_bytes

    def feed(self, native, order, preparation):
        texts = pa.table({"text": pa.array(self.lines, pa.string())}).to_batches(50)
        counts = Counter()
        for batch in prepare_sentences(texts, preparation):
            for words in (sentence.split(" ") for sentence in batch.column(0).to_pylist()):
                counts.update(" ".join(words[start : start + order]) for start in range(len(words)))
        rows = [{"window": window, "count": count} for window, count in counts.items()]
        self.random.shuffle(rows)
        for block in pack_windows(pa.Table.from_pylist(rows).to_batches(20), order, self.block_bytes):
            add_block(native, order, **block.to_pylist()[0])


def assert_same_model(lines, order, seed=0, **options):
    counted, expected = train(Windows(lines, seed), order, **options), train(lines, order, **options)
    assert arrays(counted) == arrays(expected)
    assert counted._ngram.manifest == expected._ngram.manifest


@pytest.mark.parametrize("seed", range(60))
def test_windows_give_the_model_of_the_text(seed):
    rng = random.Random(seed)
    order = rng.choice([1, 2, 3, 3, 4, 5, 7, 12])
    lines = sentences(seed, rng.choice([3, 40, 200]), rng.choice([3, 40, 400]))
    lines += ["ta đi", "ta về", "ta đi", "ta", *rng.sample(ODD_LINES, 3)]
    optional = {
        "prune": sorted(rng.choices(range(4), k=rng.randint(1, order))),
        "min_count": rng.randint(2, 4),
        "vocabulary_size": rng.randint(1, 20),
        "vocabulary": ["từ0", "từ1", "từ8", "ta", "t", "vắng"],
        "units": rng.choice(["tokens", "characters"]),
        "vietnamese": True,
        "lowercase": True,
        "compact": True,
        "dev": sentences(seed + 1, 10),
    }
    options = {name: value for name, value in optional.items() if rng.random() < 0.25}
    assert_same_model(lines, order, seed, smoothing=rng.choice(list(METHODS)), **options)


@settings(max_examples=100)
@given(
    st.lists(st.text("aAà\u0300Σ .1\t\r\n\0\x0b\x1c\x85\u2028\ufeff▁", max_size=12), max_size=6),
    st.sampled_from(["words", "tokens", "characters"]),
    st.booleans(),
)
def test_workers_split_any_text_as_training_does(lines, units, normalised):
    assert_same_model(["a", *lines], 3, units=units, vietnamese=normalised, lowercase=normalised)


def test_the_highest_order():
    assert_same_model(sentences(1, 20, longest=50), 32)


def test_windows_that_spill_to_disk():
    lines = sentences(2, 6000, words=3000, longest=20)
    spilled = train(Windows(lines, block_bytes=1 << 16), 4, memory="1M")
    assert arrays(spilled) == arrays(train(lines, 4))


@pytest.mark.parametrize("lines", [[], [None], ["", " <s> "]])
def test_no_words(lines):
    with pytest.raises(InputError, match="the lines is empty"):
        train(Windows(lines))


def test_a_lost_connection_is_not_blamed_on_temporary_files():
    class Unreachable(RemoteCorpus):
        def feed(self, *_):
            raise ConnectionResetError(104, "Connection reset by peer")

    with pytest.raises(ConnectionResetError, match=r"\] Connection reset"):
        train(Unreachable("the lines"))


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string()])
@pytest.mark.parametrize("rows", [0, 1, 256, 700])
def test_results_keep_their_rows_among_nulls(kind, rows):
    rng = random.Random(rows)
    texts = [rng.choice([None, "", f"dòng {row}"]) for row in range(rows)]
    results = map_column(lambda present: map(len, present), pa.array(texts, kind), pa.int32())
    assert results.type == pa.int32()
    assert results.to_pylist() == [None if text is None else len(text) for text in texts]
