import unicodedata

import pytest
from hypothesis import given, strategies as st

from chuviet._unicode import normal_form

# Marks of several classes, marks that decompose, and signs that compose or that block composition.
SIGNS = "\u0301\u0323\u031b\u0338\u0344\u034f\u0f73\u0f71\u0dd9\u0dcf←≠😀"


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@given(st.lists(st.text("aơệ= ", max_size=2) | st.text(SIGNS, min_size=60, max_size=90), max_size=4))
def test_long_runs_of_marks_get_pythons_form(form, parts):
    assert normal_form(form, "".join(parts)) == unicodedata.normalize(form, "".join(parts))


def test_a_million_marks_on_one_letter():
    expected = "a" + "\u0323" * 500_000 + "\u0301" * 500_000
    assert normal_form("NFD", "a" + "\u0301\u0323" * 500_000) == expected
