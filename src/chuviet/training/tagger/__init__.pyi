from ._train import Design as Design, train_tagger as train_tagger
