import json
import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from chuviet import ChuvietError, InputError, LanguageModel, ModelError, Suggester, strip, suggest
from chuviet.store._container import ContainerWriter
from chuviet.tasks.suggester import _learned
from tests.lm.samples import SAVED, sentences, train
from tests.tasks.suggester.test_suggester import CORPUS, TEXTS, texts

LETTER = "Mai tôi sang nhà bác Khuyếch. Tôi sẽ mang cho bác Khuyếch một hũ mắm tép của hãng ZORBA."
VERSION_1 = Path(__file__).with_name("version_1.words")  # never to be written again


@pytest.fixture
def taught():
    suggester = Suggester()
    suggester.learn(LETTER)
    return suggester


def answers(suggester):
    return [suggester.suggest(text, complete=True) for text in ("Tôi sang nhà bác ", "Một hũ ", "Mua Z")]


def test_words_and_phrases_are_favoured_at_once_in_their_own_case(taught):
    assert "Khuyếch" in texts(taught.suggest("Tôi sang nhà bác", 3))
    assert "khuyếch" in texts(taught.suggest("toi sang nha bac", 3))
    assert "ZORBA" in texts(taught.suggest("Tôi mua ZO", complete=True))
    assert "Khuyếch" in texts(taught.suggest("Chào Khuyeesc", complete=True, keys="telex"))
    assert "tép" in texts(taught.suggest("một hũ mắm", 3))
    assert texts(taught.suggest("Tôi yêu Việt", 1)) == ["Nam"]


def test_a_common_word_is_a_name_only_where_the_writer_made_it_one():
    suggester = Suggester()
    suggester.learn("Hôm qua tôi gặp chị Xuyến ở chợ.")
    assert "Xuyến" in texts(suggester.suggest("Tôi gặp chị"))
    assert "xuyến" in texts(suggester.suggest("Lòng tôi xao"))


def test_a_capital_inside_a_word_is_kept():
    suggester = Suggester()
    suggester.learn("Tôi làm ở VinaKool và dùng eKool.")
    assert "VinaKool" in texts(suggester.suggest("Tôi làm ở", 3))
    assert "VinaKool" in texts(suggester.suggest("Gửi Vin", complete=True))
    assert "eKool" in texts(suggester.suggest("Mở e", complete=True))


def test_text_without_marks_teaches_words_with_them():
    suggester = Suggester()
    suggester.learn("chuc mung sinh nhat\n" * 30)
    assert "nhat" not in texts(suggester.suggest("chúc mừng sinh", 20))
    assert texts(suggester.suggest("chúc mừng", 1)) == ["sinh"]


def test_nobody_else_learns_it_and_asking_teaches_nothing(taught):
    before = answers(Suggester())
    assert before != answers(taught)
    other = Suggester()
    for _ in range(3):
        other.suggest(LETTER), suggest(LETTER)
    assert answers(other) == before and "Khuyếch" not in texts(suggest("Tôi sang nhà bác", 100))


def test_a_word_is_forgotten_as_it_was_typed(tmp_path):
    suggester, path = Suggester(fast=True), tmp_path / "me.words"
    suggester.learn("Toi gap chi Nguyet hom qua. Con ma và má.")
    suggester.save(path)
    assert "nguyệt".encode() in path.read_bytes()
    suggester.forget("Nguyet má")
    suggester.save(path)
    assert [word for word in ("nguyệt", "má", "ma") if f'"{word}"'.encode() in path.read_bytes()] == ["ma"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_a_new_file_is_private_and_an_old_one_keeps_its_permissions(taught, tmp_path):
    taught.save(path := tmp_path / "me.words")
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o640)
    taught.save(path)
    assert path.stat().st_mode & 0o777 == 0o640


def test_forgetting(taught, tmp_path):
    taught.forget("KHUYẾCH")
    assert "Khuyếch" not in texts(taught.suggest("Tôi sang nhà bác", 100))
    assert "tép" in texts(taught.suggest("một hũ mắm", 3))
    taught.save(tmp_path / "me.words")
    assert "khuyếch".encode() not in (tmp_path / "me.words").read_bytes()
    taught.forget()
    assert answers(taught) == answers(Suggester())


def test_saving_loading_and_pickling(taught, tmp_path):
    other = Suggester()
    other.learn("Mua Zippo.")
    other.save(tmp_path / "me.words")
    taught.save(tmp_path / "me.words")
    other.load(str(tmp_path / "me.words"))
    assert answers(other) == answers(taught) == answers(pickle.loads(pickle.dumps(taught)))


def test_numbers_and_addresses_are_not_kept(tmp_path):
    suggester = Suggester()
    suggester.learn("Gọi 0912345678 nhé, thư lan@vidu.vn nhé, mã Xk29fq nhé, xem https://vidu.vn/rieng nhé")
    suggester.save(tmp_path / "me.words")
    content = (tmp_path / "me.words").read_bytes().lower()
    assert "nhé".encode() in content and not any(part in content for part in (b"0912", b"vidu", b"xk29"))


def test_a_file_of_version_1():
    suggester = Suggester()
    suggester.load(VERSION_1)
    assert "Khuyếch" in texts(suggester.suggest("Tôi sang nhà bác", 3))
    assert "ZORBA" in texts(suggester.suggest("Tôi mua ZO", complete=True))
    assert "VinaKool" in texts(suggester.suggest("Tôi mua Vina", complete=True))


def crafted(path, version=1, words=(), followers=()):
    with path.open("w+b") as file:
        writer = ContainerWriter(file)
        writer.add("words", json.dumps(words).encode())
        writer.add("followers", json.dumps(followers).encode())
        writer.finish({"kind": "learned words", "version": version})


DAMAGE = {
    "cut": lambda path: path.write_bytes(VERSION_1.read_bytes()[:-40]),
    "changed": lambda path: path.write_bytes(VERSION_1.read_bytes().replace(b"zorba", b"zorbo")),
    "text": lambda path: path.write_text(LETTER, "utf-8"),
    "a model": lambda path: shutil.copyfile(SAVED / "flat.lm", path),
    "newer": lambda path: crafted(path, version=2),
    "negative": lambda path: crafted(path, words=[["a", -1, 0, 0, 0, ""]]),
    "no word": lambda path: crafted(path, followers=[[["a"], {"": 1}]]),
    "misshapen": lambda path: crafted(path, followers=[[[1], ["a"]]]),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_refused_and_left_as_it_is(taught, tmp_path, damage):
    DAMAGE[damage](path := tmp_path / "me.words")
    content, before = path.read_bytes(), answers(taught)
    with pytest.raises(ModelError, match=r"me\.words"):
        taught.load(path)
    with pytest.raises(InputError, match=r"me\.words"):
        taught.save(path)
    assert (path.read_bytes(), answers(taught)) == (content, before)


def test_no_model_replaces_learned_words_or_is_made_of_them(tmp_path):
    path = shutil.copyfile(VERSION_1, tmp_path / "me.words")
    with pytest.raises(InputError, match="holds learned words"):
        train(CORPUS).save(path)
    with pytest.raises(ChuvietError, match="learned words"):
        Suggester(path)
    with pytest.raises(ModelError, match="No such file"):
        Suggester().load(tmp_path / "absent.words")


def test_memory_is_bounded_and_the_newest_text_stays(monkeypatch):
    for name, limit in {"MOST_WORDS": 20, "MOST_FOLLOWERS": 4, "MOST_PHRASES": 50}.items():
        monkeypatch.setattr(_learned, name, limit)
    learned, spelled = _learned.Learned(), str.maketrans("0123456789", "abcdefghik")
    for line in sentences(1, count=300, words=200):
        learned.learn(keys := line.translate(spelled).split())
        words, followers = learned.counts()
        sizes = [len(found) for found in followers.values()]
        assert len(words) <= 20 and max(sizes) <= 4 and sum(sizes) <= 50
        assert keys[-1] in words and keys[-1] in followers[("<s>", *keys)[-2:-1]]
    fresh = _learned.Learned()
    fresh.replace(learned.counts())
    question = {("từb",): 1.0}, ["t"], {"tôi": 0.1}, 0.1
    assert fresh.mixed(*question) == learned.mixed(*question)


MODELS = {
    "words": lambda: train(CORPUS),
    "letters": lambda: train(CORPUS, units="characters", order=6),
    "neural": lambda: LanguageModel(SAVED / "lstm.lm"),
}


@pytest.mark.parametrize("kind", MODELS)
def test_any_kind_of_model_learns(kind):
    suggester = Suggester(MODELS[kind]())
    suggester.learn("tôi đi phượt\n" * 40)
    assert "phượt" in texts(suggester.suggest("tôi đi", 2))
    assert texts(suggester.suggest("tôi đi ph", 1, complete=True)) == ["phượt"]


@settings(max_examples=60)
@given(TEXTS, TEXTS, st.text("hkmnt", max_size=2))
def test_scores_stay_probabilities(written, asked, piece):
    suggester = SMALL
    suggester.forget()
    suggester.learn(f"{written} {LETTER} {asked} mắm")
    found = suggester.suggest(f"{asked} {piece}", 1000, complete=True)
    assert all(strip(word).lower().startswith(piece) for word in texts(found))
    assert len(set(texts(found))) == len(found) and all(score > 0 for _, score in found)
    total = sum(score for _, score in found)
    assert total == pytest.approx(1, abs=1e-3) if piece and found else total < 1.001


SMALL = Suggester(train(CORPUS))


def test_threads_may_learn_and_ask_at_once():
    shared, alone = Suggester(), Suggester()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: (shared.learn(LETTER), answers(shared)), range(20)))
    alone.learn(f"{LETTER}\n" * 20)
    assert answers(shared) == answers(alone)
