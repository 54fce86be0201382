import json

import pytest

from chuviet import InputError, strip
from chuviet.cli._eval import restore
from tests.formats.entities.samples import saved

LINES = ["hôm nay trời đẹp quá", "chúng tôi đến trường học", "mẹ đã mua cá ở chợ về"]
BARE = list(map(strip, LINES))


def files(tmp_path, *texts):
    return [saved(tmp_path / f"{number}.txt", "\n".join(lines)) for number, lines in enumerate(texts)]


@pytest.mark.parametrize(
    ("gold", "output", "cause"),
    [
        (BARE, LINES, "no diacritics"),
        ([f"“{line}”" for line in BARE], BARE, "no diacritics"),
        (["hôm nay troi dep qua", *BARE[1:]], LINES, "marks on only 1 of its 17"),
        (LINES, [*LINES[1:], LINES[0]], "same order"),
    ],
)
def test_a_meaningless_score_is_refused(tmp_path, capsys, gold, output, cause):
    with pytest.raises(InputError, match=cause):
        restore(*files(tmp_path, gold, output))
    assert not capsys.readouterr().out


def test_a_tool_that_restores_nothing_is_scored(tmp_path, capsys):
    restore(*files(tmp_path, LINES, BARE), json=True)
    assert json.loads(capsys.readouterr().out)["syllable_accuracy"] == round(100 * 2 / 17, 2)
