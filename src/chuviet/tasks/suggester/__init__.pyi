from ._blocking import read_blocked as read_blocked
from ._suggester import (
    DEFAULT_COUNT as DEFAULT_COUNT,
    MAX_LENGTH as MAX_LENGTH,
    Suggester as Suggester,
    Suggestion as Suggestion,
    suggest as suggest,
)
