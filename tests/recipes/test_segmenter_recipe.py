from recipes.segmenter import held_out, plain_text, sentences_of


def test_held_out_sentences_are_dropped_however_they_are_written(tmp_path):
    folder = tmp_path / "segment"
    folder.mkdir()
    (folder / "vtb-dev.txt").write_text("Tôi ở Khánh_Hòa .\n", "utf-8")
    (folder / "vtb-test.txt").write_text('" Học_sinh đi học !\n', "utf-8")
    text = folder / "text.txt"
    text.write_text("tôi ở Khánh Hoà.\nBạn ở Khánh_Hòa .\n“ HỌC SINH đi_học\n", "utf-8")
    assert sentences_of(text, held_out(tmp_path)) == ["Bạn  ở  Khánh Hòa  ."]
    assert "".join(plain_text([text], held_out(tmp_path))).strip() == "Bạn ở Khánh_Hòa ."
