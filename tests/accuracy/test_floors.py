"""No bundled model may get worse, and neither may one that a user saved with the release."""

import hashlib
from pathlib import Path

import pytest

import chuviet
from tests.accuracy.figures import MEASURES
from tests.accuracy.floors import FLOORS

RELEASED = {
    "segmenter.lm": "edac303dcd5d9f088abe6605d81b216e738213dc2e371530e72feb8d96e47988",
    "tagger.lm": "f40d758369ca31dadc735f9b7e4ce7700f1c68198f0e8b80298b88f90d4b23ff",
}


@pytest.mark.parametrize("name", {**MEASURES, **FLOORS})
def test_floor(name):
    assert MEASURES[name]() >= FLOORS[name]


@pytest.mark.parametrize("name", RELEASED)
def test_the_floors_without_marks_are_those_of_a_model_saved_by_the_release(name):
    """A saved segmenter or tagger reads bare text through whichever restorer is bundled.

    Those in tests/store/version_1 are too small to show what a change of restorer does to them. The bundled
    ones show it, for as long as they are the very files that were released.
    """
    digest = hashlib.sha256((Path(chuviet.__file__).with_name("models") / name).read_bytes()).hexdigest()
    assert digest == RELEASED[name], f"keep the released {name} in tests/accuracy, with floors of its own"
