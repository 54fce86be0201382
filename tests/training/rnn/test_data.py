import numpy as np
import pytest

from chuviet.lm.rnn._network import BOS, EOS, MARKERS, UNK
from chuviet.training.rnn._data import Corpus, Epoch, build_vocabulary


def test_vocabulary_keeps_frequent_words_and_one_of_each_marker():
    text = [["b", "a", "a", "<unk>", "<unk>"], ["c", "b", "a", "<s>", "<s>"]]
    assert build_vocabulary(text, 2, 10) == [*MARKERS, "a", "b"]
    assert build_vocabulary(text, 1, 1) == [*MARKERS, "a"]
    assert Corpus.encode([["a", "z", "<s>"], []], [*MARKERS, "a"]).ids.tolist() == [3, UNK, UNK, EOS, EOS]


def test_a_sample_is_spread_over_the_text():
    corpus = Corpus(np.array([[word, EOS] for word in range(10, 20)], np.int32).ravel())
    assert [line[0] for line in corpus.sample(4)] == [10, 15]
    assert len(corpus.sample(1)) == 1
    assert len(corpus.sample(1000)) == 10


@pytest.mark.parametrize("lengths", [[1], [500], [0, 3, 40, 7, 0, 0, 12, 5] * 9])
@pytest.mark.parametrize("bptt", [1, 8])
def test_an_epoch_reads_every_word_in_its_true_context(lengths, bptt):
    numbers = iter(range(len(MARKERS), 10_000))  # Every word is different, so its id tells its place.
    lines = [[next(numbers) for _ in range(length)] for length in lengths]
    corpus = Corpus(np.array([word for line in lines for word in (*line, EOS)], np.int32))
    previous = dict(zip(corpus.ids.tolist(), np.roll(corpus.ids, 1).tolist(), strict=True))

    epoch = Epoch(corpus, 4, bptt, 16, np.random.default_rng(0))
    seen, last = set(), None
    for step in range(len(epoch)):
        inputs, targets, fresh = epoch.batch(step)
        assert np.array_equal(inputs[0] == BOS, fresh)
        assert np.array_equal(inputs[1:], targets[:-1])
        if last is not None:
            assert np.array_equal(inputs[0, ~fresh], last[~fresh])
        for read, target in zip(inputs.flat, targets.flat, strict=True):
            assert target == EOS or previous[target] == (EOS if read == BOS else read)
        seen.update(targets.flat)
        last = targets[-1]
    assert seen == set(previous)


def test_long_and_short_lines_open_passages_equally_often():
    short, long = 10, 11
    corpus = Corpus(np.array([short, EOS, *[long] * 30, EOS] * 2000, np.int32))
    epoch = Epoch(corpus, 64, 8, 64, np.random.default_rng(0))
    openers = np.concatenate([targets[0, fresh] for _, targets, fresh in map(epoch.batch, range(len(epoch)))])
    assert (openers == short).mean() == pytest.approx(0.5, abs=0.05)
