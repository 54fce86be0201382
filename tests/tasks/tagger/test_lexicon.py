import numpy as np
from hypothesis import given, strategies as st

from chuviet.tasks.tagger._lexicon import LONGEST, PhraseTable, phrase_keys, token_hashes

WORDS = st.sampled_from(["a", "b", "c"])


def key_of(phrase):
    hashes = token_hashes(phrase)[0]
    return int(list(phrase_keys(hashes, hashes))[len(phrase) - 1][0])


@given(
    st.lists(st.lists(WORDS, min_size=1, max_size=LONGEST), max_size=12),
    st.lists(st.lists(WORDS, min_size=1, max_size=9), min_size=1, max_size=3),
)
def test_every_listed_phrase_is_found_within_its_sentence(phrases, sentences):
    keys = sorted({0, *map(key_of, phrases)})
    table = PhraseTable(np.array(keys, np.uint32), None, None, None)
    tails = [sentence[start:] for sentence in sentences for start in range(len(sentence))]
    hashes = token_hashes([tail[0] for tail in tails])[0]
    assert table.find(hashes, hashes, np.array([len(tail) for tail in tails])).tolist() == [
        [keys.index(key_of(tail[:n])) if len(tail) >= n and tail[:n] in phrases else 0 for tail in tails]
        for n in range(1, LONGEST + 1)
    ]
