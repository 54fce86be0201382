"""The API of KenLM's Python module: change `import kenlm` to `from chuviet import kenlm`."""

from chuviet.integrations._kenlm import (
    ARPALoadComplain,
    Config,
    FullScoreReturn,
    LanguageModel,
    LoadMethod,
    Model,
    State,
)

__all__ = ["ARPALoadComplain", "Config", "FullScoreReturn", "LanguageModel", "LoadMethod", "Model", "State"]
