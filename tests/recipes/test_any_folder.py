"""The restorer's recipes run on any folder of accented text, laid out as recipes/README.md says."""

import itertools

import pytest

from chuviet import LanguageModel, Restorer
from chuviet.store._container import Container
from chuviet.tasks.restorer._model import BUNDLED_NETWORK
from recipes import restorer, restorer_network
from tests.recipes.cooking import cook

PEOPLE = ("Tôi", "Mẹ tôi", "Chị Lan", "Ông ấy", "Các bạn", "Bà ngoại")
TIMES = ("hôm nay", "sáng mai", "tối qua", "tuần trước")
DEEDS = {
    "diary": ("đi chợ mua rau", "nấu cơm ở nhà", "tưới cây ngoài vườn"),
    "news": ("dự họp tại tỉnh", "ký hợp đồng mới", "phát biểu trước quốc hội"),
}


def write_folder(data, domains):
    for domain in domains:
        lines = [f"{' '.join(parts)}.\n" for parts in itertools.product(PEOPLE, TIMES, DEEDS[domain])]
        dev = lines[::7]
        for split, chosen in (("dev", dev), ("train", [line for line in lines if line not in dev])):
            (data / "corpus" / split).mkdir(parents=True, exist_ok=True)
            (data / "corpus" / split / f"{domain}.txt").write_text("".join(chosen), "utf-8")
    return data


@pytest.mark.parametrize("domains", [["diary"], ["diary", "news"]], ids=" and ".join)
def test_the_ngrams_learn_from_a_file_of_any_name(tmp_path, domains):
    model = tmp_path / "ngrams.lm"
    cook(restorer, write_folder(tmp_path / "data", domains), tmp_path / "work", "-o", model)
    assert "tưới" in LanguageModel(model)
    assert Restorer(model).restore("me toi tuoi cay ngoai vuon") == "mẹ tôi tưới cây ngoài vườn"


@pytest.mark.parametrize(("size", "processes"), [("small", 1), ("medium", 1), ("large", 2)])
def test_the_network_trains_and_goes_on_from_its_own_output(tmp_path, size, processes):
    data, first, second = write_folder(tmp_path / "data", ["diary"]), tmp_path / "1.lm", tmp_path / "2.lm"
    briefly = ("--tokens", 0, "--minutes", 0.02, "--size")
    cook(restorer_network, data, tmp_path / "work", *briefly, "small", "-o", first)
    onward = ("--start", first, "--processes", processes)
    cook(restorer_network, data, tmp_path / "new work", *briefly, size, *onward, "-o", second)
    before, after = Container.open(first), Container.open(second)
    assert 0 < before.manifest["progress"]["tokens"] < after.manifest["progress"]["tokens"]
    assert after.manifest["progress"]["history"][0] == before.manifest["progress"]["history"][0]
    assert after.arrays["network.words"] == before.arrays["network.words"]


def test_the_network_cannot_start_from_a_larger_one(tmp_path):
    data, options = (
        write_folder(tmp_path / "data", ["diary"]),
        ("--size", "small", "-o", tmp_path / "small.lm"),
    )
    with pytest.raises(SystemExit, match=r"network\.lm is not a network of this size or a smaller one"):
        cook(restorer_network, data, tmp_path / "work", "--start", BUNDLED_NETWORK, *options)
