"""lm: the language-model commands, gathered."""

from chuviet.cli._common import new_group
from chuviet.cli.lm import _build, _counts, _query, _train

app = new_group("Train, query, prune, mix and convert n-gram and RNN language models, for any language.")

for command in (
    _train.train,
    _query.score,
    _query.perplexity,
    _query.next_words,
    _query.generate,
    _query.info,
    _build.convert,
    _build.prune,
    _build.mix,
    _counts.counts,
    _counts.compare,
    _counts.split,
):
    app.command(command.__name__.removesuffix("_words"))(command)
