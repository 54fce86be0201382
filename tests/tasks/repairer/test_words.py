import unicodedata

import pytest

from chuviet import InputError, Repairer
from chuviet.tasks.repairer import read_words

PAIRS = [("sp", "sư phụ"), ("ko", ""), ("k/h", "khách hàng")]


@pytest.mark.parametrize(
    "saved",
    [
        "sp = sư phụ\nko\nk/h=khách hàng\n".encode(),
        "\ufeff# mine\r\nsp\tsư phụ\r\n\r\nko\t\r\nk/h\tkhách hàng".encode(),
        'sp,"sư phụ"\nko,\n,\nk/h,khách hàng\n'.encode(),
        "sp;sư phụ\nko;\nk/h;khách hàng\n".encode(),
        unicodedata.normalize("NFD", "sp -> sư  phụ\nko = ko\nk/h → khách hàng\n").encode(),
    ],
)
def test_a_list_reads_alike_however_it_was_saved(tmp_path, saved):
    (file := tmp_path / "words.txt").write_bytes(saved)
    assert read_words(file) == PAIRS == read_words(PAIRS)


@pytest.mark.parametrize("line", ["= sư phụ", "sp =", "a = b = c", "a\tb\tc", "x " * 65, "x" * 1001])
def test_a_bad_line_is_named(tmp_path, line):
    (file := tmp_path / "words.txt").write_text(f"ko\n\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"words\.txt, line 3: "):
        read_words(file)


def test_the_users_meaning_wins_in_any_letter_case():
    repairer = Repairer(words=PAIRS)
    assert repairer.repair(["sp của mình", "Sp gặp k/h", "Gặp SP đi."]) == [
        "sư phụ của mình", "Sư phụ gặp khách hàng", "Gặp SƯ PHỤ đi.",
    ]  # fmt: skip


def test_context_chooses_among_the_users_meanings():
    repairer = Repairer(words=["tv = truyền hình", "tv = thư viện"])
    assert repairer.repair(["mượn sách ở tv", "xem đài tv"]) == [
        "mượn sách ở thư viện",
        "xem đài truyền hình",
    ]


def test_kept_words_and_meanings_are_never_touched():
    repairer = Repairer(words={"Chia Sẽ": None, "ko": None, "khong": None, "cf": "Ca Phe Sua"})
    assert repairer.repair("ko chia sẽ dc") == "ko chia sẽ được"
    assert repairer.repair("toi khong biet") == "tôi khong biết"
    assert repairer.repair("uống cf đi") == "uống Ca Phe Sua đi"
