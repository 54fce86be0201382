"""lm: the language-model commands, gathered."""

from chuviet.cli import _lm_build, _lm_counts, _lm_query, _lm_train
from chuviet.cli._common import new_group

app = new_group("Train, query, prune, mix and convert n-gram and RNN language models, for any language.")

for command in (
    _lm_train.train,
    _lm_query.score,
    _lm_query.perplexity,
    _lm_query.next_words,
    _lm_query.generate,
    _lm_query.info,
    _lm_build.convert,
    _lm_build.prune,
    _lm_build.mix,
    _lm_counts.counts,
    _lm_counts.compare,
    _lm_counts.split,
):
    app.command(command.__name__.removesuffix("_words"))(command)
