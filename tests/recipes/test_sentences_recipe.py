import itertools

import numpy as np

from chuviet import _native
from recipes import sentences
from tests.recipes.cooking import cook


def test_the_splitter_learns_an_abbreviation_from_the_corpus(tmp_path):
    people, deeds = ("Tôi", "Mẹ tôi", "Họ"), ("gặp Zq. Lan ở chợ.", "làm ở Wq.", "nấu cơm ở nhà.")
    (tmp_path / "corpus" / "train").mkdir(parents=True)
    lines = "".join(f"{person} {deed}\n" for person, deed in itertools.product(people, deeds))
    (tmp_path / "corpus" / "train" / "diary.txt").write_text(lines * 50, "utf-8")
    cook(sentences, tmp_path, "-o", tmp_path / "weights")
    weights = np.fromfile(tmp_path / "weights", np.int8)

    def ends(before, after):
        [(_, features)] = _native.stops((before + after).encode(), len(before.encode()))
        return weights[np.frombuffer(features, np.uint32)].sum() > 0

    assert len(weights) == sentences.BUNDLED.stat().st_size
    assert ends("Bà làm ở Wq. ", "Tôi đi chợ")
    assert not ends("Bà gặp Zq. ", "Lan ở nhà")
