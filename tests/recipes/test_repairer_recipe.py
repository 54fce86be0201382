from collections import Counter
from itertools import chain, pairwise

from chuviet import LanguageModel
from chuviet.tasks.restorer._model import BUNDLED_NGRAMS
from recipes.repair.counts import Counts
from recipes.repair.forms import Miner
from recipes.repair.pairs import misspelled_pairs
from recipes.repair.rules import Misspellings, Rule

EDITED = ["chúng tôi phát triển kinh tế", "họ xử lý hồ sơ", "bạn có bao nhiêu tiền", "sử dụng bệnh nhân"] * 50
TYPED = [
    "cần fát triển kinh tế", "sự fát triển của nó", "đã fát hiện ra rồi", "người fát ngôn của bộ",
    "hết bn tiền vậy",
    "giá bn tiền thế", "em bn tuổi rồi", "cần sử lý ngay", "mua fanta ở đâu", "uống fanta đi",
]  # fmt: skip


def test_spellings_are_learned_from_their_contexts():
    sentences = [line.split() for line in TYPED + EDITED * 20]
    informal, edited = Counter(chain(*sentences)), Counter(" ".join(EDITED).split())
    pairs = Counter(chain(*map(pairwise, sentences)))
    counts = Counts(sentences, informal, pairs, edited, edited, {"xử lý"}, {"xử", "lý"})
    misspellings, model = Misspellings(counts), LanguageModel(BUNDLED_NGRAMS)
    rates = misspellings.rates(set())
    assert max(rates, key=rates.get) == Rule("^f", "ph", "chat")

    forms = {form.text: form for form in Miner(counts, model, set()).forms(misspellings, rates)}
    assert list(forms["fát"].meanings) == ["phát"]  # which nobody listed
    assert next(iter(forms["bn"].meanings)) == "bao nhiêu"  # which is listed after bạn
    assert not forms.keys() & {"fanta", "ko"}
    assert [pair[:4] for pair in misspelled_pairs(counts, misspellings, model)] == [("sử", "lý", "xử", "lý")]
