import sys
from unittest.mock import patch


def cook(recipe, *arguments):
    """Run a recipe as its command line would, but in this process, where a test can shrink its constants."""
    with patch.object(sys, "argv", [recipe.__name__, *map(str, arguments)]):
        recipe.main()
