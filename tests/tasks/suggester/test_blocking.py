import unicodedata

import pytest

from chuviet import InputError, Restorer, Suggester, normalize, strip, suggest
from chuviet.tasks.restorer import bundled_model
from chuviet.tasks.suggester._blocking import Blocklist, _bundled
from chuviet.tasks.suggester._context import keys_of
from tests.lm.samples import train

RUDE = ["đồ khốn nạn", "mày là thằng ngu", "ngu như bò", "địt mẹ", "thật là vcl", "hay vãi lồn", "oh shit"]
INNOCENT = ["bác nuôi con chó", "cô bé ngu ngơ", "mua quả óc chó", "dài 5 dm", "tôi đi con đi", "ở điếm canh"]


@pytest.fixture(scope="module")
def model():
    return train([*RUDE, *INNOCENT] * 3, lowercase=True)


def offered(ask, text, k=100, **options):
    return [found.text.lower() for found in ask(text, k, **options)]


@pytest.mark.parametrize("retype", [str, strip, str.upper, lambda text: unicodedata.normalize("NFD", text)])
@pytest.mark.parametrize("phrase", RUDE)
def test_the_end_of_a_rude_phrase_is_offered_only_if_allowed(model, phrase, retype):
    before, last = phrase.rsplit(" ", 1)
    for text, complete in ((retype(before), False), (retype(f"{before} {last[0]}"), True)):
        assert last not in offered(Suggester(model).suggest, text, complete=complete)
        assert last in offered(Suggester(model, allow_offensive=True).suggest, text, complete=complete)


@pytest.mark.parametrize("phrase", INNOCENT)
def test_innocent_uses_of_the_same_syllables(model, phrase):
    words, ask = phrase.split(), Suggester(model).suggest
    for place in range(1, len(words)):
        assert words[place] in offered(ask, " ".join(words[:place])) or words[place].isdigit()


def test_a_word_that_is_typed_out_is_offered(model):
    ask = Suggester(model).suggest
    assert offered(ask, "hay vãi lồn", complete=True) == ["lồn"]
    assert offered(ask, "hay vãi loonf", complete=True, keys="telex") == ["lồn"]
    assert offered(ask, "đồ khốn nạn", complete=True) == ["nạn"]
    assert offered(ask, "hay vãi lon", complete=True) == offered(ask, "hay vãi lồ", complete=True) == []


def test_a_phrase_stops_before_its_rude_end(model):
    assert offered(Suggester(model, allow_offensive=True).suggest, "mày là", 1, length=2) == ["thằng ngu"]
    assert offered(Suggester(model).suggest, "mày là", 1, length=2) == ["thằng"]


def test_the_bundled_model_gives_a_full_list_without_them():
    assert "nạn" in offered(Suggester(allow_offensive=True).suggest, "Đồ khốn", 3)
    assert len(found := offered(suggest, "Đồ khốn", 1)) == 1 and not {"nạn", "kiếp"} & set(found)
    assert "nạn" in offered(suggest, "một vụ tai", 1)
    assert Restorer().restore("do khon nan") == "đồ khốn nạn"


def test_learned_and_joined_words_are_held_back_too():
    suggester = Suggester(train(["hay vãi_lồn,", "hay quá"]))
    suggester.learn("hay vclll\n" * 50)
    assert set(offered(suggester.suggest, "hay")) == {"hay", "quá"}


def test_the_users_own_words(model, tmp_path):
    file = tmp_path / "block.txt"
    file.write_text(unicodedata.normalize("NFD", "\ufeffCON CHÓ\r\n\r\n canh,\r\n"), "utf-8")
    for block in (file, ["con chó", "canh"]):
        ask = Suggester(model, block=block, allow_offensive=True).suggest
        assert not {"chó", "canh"} & set(offered(ask, "bác nuôi con"))
        assert "chó" in offered(ask, "mua quả óc") and "nạn" in offered(ask, "đồ khốn")
    with pytest.raises(InputError, match="no file"):
        Suggester(block="con chó")


def test_everything_blocked(model):
    assert Suggester(model, block=model.vocabulary).suggest("tôi") == []


def test_the_list_is_spelled_as_text_is_read():
    listed, innocent = _bundled()
    words = {word for phrase in listed + innocent for word in phrase} - {"<num>"}
    assert [word for word in words if keys_of(normalize(word)) != [word]] == []
    bare = {strip(" ".join(phrase)) for phrase in listed}
    for phrase in innocent:
        assert any(strip(" ".join(phrase[start:])) in bare for start in range(len(phrase))), phrase


def test_every_entry_is_held_back_unless_allowed():
    listed, _ = _bundled()
    model = train([" ".join(phrase) for phrase in listed])
    careful, careless = Suggester(model).suggest, Suggester(model, allow_offensive=True).suggest
    for *before, last in listed:
        text = " ".join([*before, last[:-1]])
        assert last in offered(careless, text, 1000, complete=True), text
        assert last not in offered(careful, text, 1000, complete=True), text


def test_no_common_word_is_held_back_on_its_own():
    ngram = bundled_model().ngram
    scores = ngram.distribution(ngram.state_after([], bos=False))
    common = [ngram.words[word].lower() for word in scores.argsort()[-1000:]]
    assert "người" in common
    assert [word for word in common if Blocklist([], offensive=True).blocks(word, [()], "")] == []


@pytest.mark.parametrize("retype", [str, strip])
@pytest.mark.parametrize(
    "phrase",
    ["ưu tiên bố", "tổ tiên cha", "điều mà mẹ", "mặc dù mẹ", "đi vào chỗ chết", "bậc tiền nhân", "vị óc chó"],
)
def test_everyday_phrases_that_end_like_an_entry(phrase, retype):
    *before, last = phrase.split()
    assert not Blocklist([], offensive=True).blocks(last, [before], retype(" ".join(before)))


@pytest.mark.parametrize(
    "line",
    [
        "chó, canh",
        "chó; canh",
        "chó|canh",
        "chó / canh",
        "- chó",
        "1. chó",
        "chó.",
        "“chó”",
        "chó*",
        "chó # 1",
    ],
)
def test_a_line_that_would_block_nothing_is_refused(model, tmp_path, line):
    (tmp_path / "block.txt").write_text(f"# Mine, and hers.\ne-mail\n{line}\n", "utf-8")
    with pytest.raises(InputError, match=r"block\.txt, line 3: give one word"):
        Suggester(model, block=tmp_path / "block.txt")
    with pytest.raises(InputError, match="phrase 1"):
        Suggester(model, block=[line])
