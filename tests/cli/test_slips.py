"""A mistyped command is refused, and a repeated one works."""

import shlex
from pathlib import Path

import pytest
import typer

from chuviet import InputError, LanguageModel
from chuviet.cli._app import build
from chuviet.lm import NgramCounts
from tests.lm.samples import arrays, sentences, train, write_lines

TEXT = sentences(1, 300)
pytestmark = pytest.mark.filterwarnings("ignore::chuviet.ChuvietWarning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus").mkdir()
    write_lines(Path("corpus/a.txt"), TEXT)
    write_lines(Path("a.txt"), ["xin chao", "cam on"])
    write_lines(Path("t.csv"), ["ma,ten", "1,an"])
    train(TEXT, output="m.lm")
    NgramCounts(TEXT, 2).save("a.counts")


def chuviet(command):
    arguments = shlex.split(command)
    build(arguments[0])(arguments, standalone_mode=False)


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def assert_refused(command, cause):
    before = snapshot()
    with pytest.raises(InputError, match=cause):
        chuviet(command)
    assert snapshot() == before


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("strip a.txt -o a.txt", "-i"),
        ("strip chao a.txt", "-i"),
        ("strip new -o new", "-i"),
        ("lm score m.lm a.txt", "-i"),
        ("lm generate m.lm a.txt", "-o"),
        ("strip -i a.txt -o t.csv", "holds a table"),
        ("strip -i t.csv --column ten -o a.txt", "holds text"),
        ("strip -i a.txt -o m.lm", "holds a model"),
        ("strip -i a.txt -o new.xlsx", "workbook"),
        ("suggest --model m.lm -i a.txt -o a.txt", "also an input"),
        ("lm score m.lm -i a.txt -o a.txt", "also an input"),
        ("lm convert m.lm a.txt", "holds text"),
        ("lm prune a.counts --counts 0,1 -o a.counts", "holds counts"),
        ("lm counts a.txt -o m.lm", "holds a model"),
        ("lm counts corpus -o corpus/a.txt", "also an input"),
        ("lm split a.txt --dev 0.9 --test 0.9 -o parts", "shares"),
        ("lm split /dev/null -o new/parts", "empty"),
        ("strip -i a.txt --input=t.csv", "repeated"),
        ("lm score m.lm a --eos --no-eos", "contradict"),
    ],
)
def test_a_slip_changes_nothing(command, cause):
    assert_refused(command, cause)


def test_no_option_of_any_command_drops_a_value():
    def commands(command, *names):
        for name, child in getattr(command, "commands", {}).items():
            yield from commands(child, *names, name)
        yield names, command

    root = typer.main.get_command(build(""))
    for names, command in commands(root):
        for option in command.params:
            if names and option.param_type_name == "option" and not (option.multiple or option.is_flag):
                with pytest.raises(InputError, match="repeated"):
                    root.main([*names, option.opts[0], "1", option.opts[-1], "2"], standalone_mode=False)


@pytest.mark.parametrize(
    "command",
    [
        "strip -i a.txt -o a.txt",
        "strip -i a.txt -o out.csv",
        "strip -i t.csv --column ten -o out.txt",
        "lm score m.lm -i a.txt --json -o out.jsonl",
        "lm train corpus -o corpus/m.lm",
        "lm train corpus -o corpus/m.arpa.gz",
        "lm counts corpus -o corpus/c.jsonl",
        "lm counts corpus --matrix pairs.csv",
        "lm split corpus -o corpus/parts",
    ],
)
def test_a_second_run_gives_the_same(command, monkeypatch):
    monkeypatch.setattr("gzip.time.time", lambda: 0)
    chuviet(command)
    first = snapshot()
    chuviet(command)
    assert snapshot() == first


def test_a_split_replaces_only_a_split():
    Path("parts").mkdir()
    Path("parts/test.txt").write_text("made by hand\n")
    assert_refused("lm split corpus -o parts", "test.txt")
    Path("parts/test.txt").unlink()
    chuviet("lm split corpus -o parts")
    Path("parts/.chuviet-split").unlink()  # the same bytes need no record
    chuviet("lm split corpus -o parts")
    chuviet("lm split a.txt --seed 1 -o parts")
    Path("parts/dev.txt").write_text("corrected by hand\n")
    assert_refused("lm split corpus -o parts", "dev.txt")


def test_a_matrix_spares_a_list_that_has_its_labels_name():
    Path("pairs.words.txt").write_text("mine\n")
    assert_refused("lm counts a.txt --matrix pairs.npz", "pairs.words.txt")


def test_counts_are_not_doubled_or_cut_unasked():
    Path("shards").mkdir()
    NgramCounts(TEXT, 3).save("shards/b.counts")
    assert_refused("lm counts shards -o shards/all.counts", "second run")
    assert_refused("lm counts a.counts shards/b.counts -o shards/b.counts", "--order 2")
    chuviet("lm counts a.counts shards/b.counts --order 2 -o both.counts")
    assert dict(NgramCounts("both.counts")) == dict(NgramCounts(TEXT * 2, 2))


@pytest.mark.parametrize("options", ["--lowercase --vietnamese", "--units characters", "--units tokens"])
def test_counts_in_json_lines_give_the_model_of_their_text(options):
    write_lines(Path("d.txt"), ["Việt Nam hoà bình, 2024", "việt nam hòa bình"])
    chuviet(f"lm counts d.txt {options} --order 3 -o c.jsonl")
    chuviet("lm train c.jsonl -o counts.lm")
    chuviet(f"lm train d.txt {options} -o text.lm")
    counted, direct = LanguageModel("counts.lm"), LanguageModel("text.lm")
    assert arrays(counted) == arrays(direct)
    assert counted.score("Việt Nam hoà") == direct.score("Việt Nam hoà")
    Path("joined.jsonl").write_bytes(b'{"s": "A", "next": {"b": 1}}\n' + Path("c.jsonl").read_bytes())
    assert_refused("lm train joined.jsonl -o new.lm", "preparation")


def test_a_folder_gives_linked_folders_and_no_system_files():
    Path("more").mkdir()
    write_lines(Path("more/b.txt"), ["xin chao"])
    Path("corpus/linked").symlink_to("../more")
    Path("corpus/loop").symlink_to(".")
    Path("corpus/Thumbs.db").write_bytes(b"\xd0\xcf\x11\xe0")
    assert dict(NgramCounts("corpus", 2)) == dict(NgramCounts([*TEXT, "xin chao"], 2))
