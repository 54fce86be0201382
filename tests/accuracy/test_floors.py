"""No bundled model may get worse, and neither may one that a user saved with the release."""

import pytest

from tests.accuracy.figures import MEASURES
from tests.accuracy.floors import FLOORS


@pytest.mark.parametrize("name", {**MEASURES, **FLOORS})
def test_floor(name):
    assert MEASURES[name]() >= FLOORS[name]
