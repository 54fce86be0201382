"""fastText's skip-gram with character n-grams, through gensim."""

import numpy as np
from gensim.models import FastText
from gensim.models.callbacks import CallbackAny2Vec
from numpy.typing import NDArray

from chuviet._progress import stage
from chuviet.training.embeddings._text import Settings, Text

LEARNING_RATE = 0.05  # the default of fastText itself for skip-gram


def train_vectors(text: Text, settings: Settings) -> NDArray[np.float32]:
    model = FastText(
        sg=1,
        alpha=LEARNING_RATE,
        # As in Facebook's published vectors. Shorter n-grams cost time, and liken unrelated syllables.
        min_n=5,
        max_n=5,
        vector_size=settings.width,
        window=settings.window,
        min_count=1,
        seed=settings.seed,
        workers=settings.threads,
        # The usual rate would thin every word of a small text, and not only the frequent ones.
        sample=min(max(1e-4, 100 / text.tokens), 0.5),
        # The usual two million rows take 800 MB at width 100, however few n-grams there are.
        bucket=min(10 * len(text.counts), 2_000_000),
    )
    model.build_vocab_from_freq(text.counts)
    with stage("Training", settings.epochs, shown=settings.progress) as advance:
        callback = CallbackAny2Vec()
        callback.on_epoch_end = lambda model: advance(1)
        model.train(
            corpus_file=str(text.path), total_words=text.tokens, epochs=settings.epochs, callbacks=[callback]
        )
    return np.asarray(model.wv.vectors[[model.wv.key_to_index[word] for word in text.counts]], np.float32)
