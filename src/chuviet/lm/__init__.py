"""Language models for any language: train, score, generate, prune, mix and convert.

Read `_model.py` first. Its LanguageModel stands over `ngram/`, `rnn/` and `_mixture.py`, each of which is a
Predictor (`_predictor.py`). N-grams are estimated from `counts/`.
"""

from chuviet._lazy import front_door as _front_door

__getattr__, __dir__, __all__ = _front_door(__name__, __file__)
