import random

import pytest

from recipes.text.chat import messages
from recipes.text.corpus import prepared_text
from recipes.text.mined_names import mine_names
from recipes.text.pieces import pieces
from recipes.text.spelling import mend_spelling


def test_slips_are_mended_where_the_neighbours_leave_no_doubt(tmp_path):
    texts = {
        "news": "xin chia sẻ với bạn\ntôi sẽ đi\ncảm ơn bạn\nmẹ ơi\n" * 500 + "cảm on bạn\n",
        "chat": "xin chia sẽ với bạn\ntôi sẽ đi\ncảm on bạn\ncảm On bạn\nbật on đi\n",
    }
    files = {name: tmp_path / name for name in texts}
    for name, text in texts.items():
        files[name].write_text(text, "utf-8")
    mend_spelling(files, witnesses=["news"], spared=["news"])
    assert files["news"].read_text("utf-8") == texts["news"]
    assert (
        files["chat"].read_text("utf-8")
        == "xin chia sẻ với bạn\ntôi sẽ đi\ncảm ơn bạn\ncảm On bạn\nbật on đi\n"
    )


def test_chat_keeps_the_words_or_their_short_forms():
    lines = ["Mình không biết , bạn ơi !"] * 200 + ["Hắn bảo tôi đi", "Giá vàng tăng"] * 50
    made = list(messages(lines, 1.0, random.Random(0)))
    words = {word for message in made for word in message.split()}
    assert {"không", "ko", "biết", ","} < words
    assert not words & {"hắn", "vàng", "Mình"}
    assert "mình không biết bạn ơi" in made


def test_pieces_end_at_signs_and_keep_words_whole():
    assert list(pieces("học~sinh giỏi , và ( Hà~Nội )", random.Random(0))) == [
        ["học~sinh", "giỏi"],
        ["Hà~Nội"],
    ]


def test_each_persons_name_is_mined_once(tmp_path):
    file = tmp_path / "news.txt"
    file.write_text(
        "Hôm qua, ông Trần Văn Hoà nói với tôi.\nTôi đến tỉnh Thừa Thiên Huế chơi.\n" * 2, "utf-8"
    )
    assert mine_names([file]).keys() == {"Trần Văn Hòa"}


@pytest.mark.parametrize("split", ["train", "dev"])
def test_any_folder_of_accented_text_is_prepared(tmp_path, split):
    folder = tmp_path / "corpus" / split
    folder.mkdir(parents=True)
    (folder / "mine.txt").write_text("Học sinh đi học. Học sinh đi học.\n", "utf-8")
    files = prepared_text(tmp_path, split, tmp_path / "work")
    assert files["mine"].read_text("utf-8") == "Học sinh đi học\n"
