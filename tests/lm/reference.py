"""Slow, plain language models, written from the definitions and not from the product."""

import math
from collections import Counter, defaultdict
from pathlib import Path

METHODS = ["mle", "add-k", "linear", "bucketed", "katz", "witten-bell", "kneser-ney"]


def count_ngrams(lines, order, padding=1):
    counts = Counter()
    for line in lines:
        words = ["<s>"] * padding + line.split() + ["</s>"]
        for end in range(padding + 1, len(words) + 1):
            counts.update(tuple(words[start:end]) for start in range(max(end - order, 0), end))
    return counts


def _by_context(counts):
    followers = defaultdict(dict)
    for ngram, count in counts.items():
        followers[ngram[:-1]][ngram[-1]] = count
    return dict(followers)


class Classic:
    """Every method but Kneser-Ney, on sentences padded with order - 1 start markers."""

    def __init__(self, lines, order, method, k=1.0, weights=None, gamma=10.0, beta=0.5):
        self.order, self.k, self.gamma, self.beta = order, k, gamma, beta
        self.weights = (weights or [1] * order)[::-1]
        self.followers = _by_context(count_ngrams(lines, order, order - 1))
        self.words = sorted({*self.followers[()], "<unk>"})
        self._method = getattr(self, "_" + method.replace("-", "_"))

    def distribution(self, history):
        padded = ["<s>"] * self.order + list(history)
        return self._method(tuple(padded[len(padded) - self.order + 1 :]))

    def _mle(self, context):
        if context not in self.followers:
            return self._mle(context[1:])
        seen = self.followers[context]
        return {word: seen.get(word, 0) / sum(seen.values()) for word in self.words}

    def _add_k(self, context):
        seen = self.followers.get(context, {})
        total = sum(seen.values()) + self.k * len(self.words)
        return {word: (seen.get(word, 0) + self.k) / total for word in self.words}

    def _linear(self, context):
        suffixes = [context[start:] for start in range(self.order)]
        parts = [(self.weights[len(end)], self._mle(end)) for end in suffixes if end in self.followers]
        total = sum(weight for weight, _ in parts)
        return {word: sum(weight * probs[word] for weight, probs in parts) / total for word in self.words}

    def _interpolated(self, context, weight, lower):
        own = self._mle(context)
        return {word: weight * own[word] + (1 - weight) * lower[word] for word in self.words}

    def _bucketed(self, context):
        if not context:
            return self._mle(())
        total = sum(self.followers.get(context, {}).values())
        return self._interpolated(context, total / (total + self.gamma), self._bucketed(context[1:]))

    def _witten_bell(self, context):
        lower = self._witten_bell(context[1:]) if context else dict.fromkeys(self.words, 1 / len(self.words))
        seen = self.followers.get(context, {})
        total = sum(seen.values())
        return self._interpolated(context, total / (total + len(seen)) if seen else 0, lower)

    def _katz(self, context):
        if not context:
            return self._mle(())
        lower, seen = self._katz(context[1:]), self.followers.get(context)
        if not seen:
            return lower
        total = sum(seen.values())
        probs = {word: (count - self.beta) / total for word, count in seen.items()}
        freed = self.beta * len(seen) / total
        unseen = sum(prob for word, prob in lower.items() if word not in seen)
        if not unseen:  # nobody can take the freed mass
            return {word: probs.get(word, 0) / (1 - freed) for word in self.words}
        return {word: probs.get(word, freed * lower[word] / unseen) for word in self.words}


class KneserNey:
    """Interpolated modified Kneser-Ney, with KenLM's conventions."""

    def __init__(self, lines, order, prune=(0,)):
        self.order = order
        self.thresholds = [*prune, *[prune[-1]] * order]
        self.raw = count_ngrams(lines, order)
        preceded = Counter(ngram[1:] for ngram in self.raw)
        adjusted = {
            ngram: count if len(ngram) == order or ngram[0] == "<s>" else preceded[ngram]
            for ngram, count in self.raw.items()
        }
        self.followers = _by_context(adjusted)
        self.discounts = [
            self._discounts(Counter(count for ngram, count in adjusted.items() if len(ngram) == length))
            for length in range(1, order + 1)
        ]
        self.words = sorted({"<unk>", *(word for word in self.followers[()] if self._kept((word,)))})

    @staticmethod
    def _discounts(t):
        if t[1] and t[2] and t[3]:
            y = t[1] / (t[1] + 2 * t[2])
            discounts = [k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3)]
            if all(0 <= discount <= k for k, discount in enumerate(discounts, 1)):
                return discounts
        return [0.5, 1, 1.5]

    def _kept(self, ngram):
        return ngram in (("</s>",), ("<unk>",)) or self.raw[ngram] > self.thresholds[len(ngram) - 1]

    def distribution(self, history):
        return self._after(("<s>", *history)[1 - self.order :] if self.order > 1 else ())

    def _after(self, context):
        lower = self._after(context[1:]) if context else dict.fromkeys(self.words, 1 / len(self.words))
        seen = self.followers.get(context, {})
        shares = {
            word: (count - self.discounts[len(context)][min(count, 3) - 1]) / sum(seen.values())
            for word, count in seen.items()
            if self._kept((*context, word))
        }
        gamma = 1 - sum(shares.values())
        return {word: shares.get(word, 0) + gamma * lower[word] for word in self.words}


class Backoff:
    """An ARPA model as a dict from n-gram to (log10 probability, log10 backoff)."""

    def __init__(self, entries, order):
        self.entries, self.order = entries, order
        self.words = [ngram[0] for ngram in entries if len(ngram) == 1 and ngram != ("<s>",)]

    @classmethod
    def read(cls, path):
        entries, order = {}, 0
        for line in Path(path).read_text(encoding="utf-8").split("\n"):
            order += line.startswith("ngram ")
            if "\t" in line:
                prob, ngram, *backoff = line.split("\t")
                entries[tuple(ngram.split(" "))] = float(prob), float(backoff[0]) if backoff else 0.0
        return cls(entries, order)

    def text(self):
        levels = [[ngram for ngram in self.entries if len(ngram) == n] for n in range(1, self.order + 1)]
        lines = ["\\data\\", *(f"ngram {n}={len(level)}" for n, level in enumerate(levels, 1))]
        for n, level in enumerate(levels, 1):
            lines += ["", f"\\{n}-grams:"]
            for ngram in level:
                prob, backoff = self.entries[ngram]
                lines.append(f"{prob}\t{' '.join(ngram)}" + f"\t{backoff}" * (n < self.order))
        return "\n".join([*lines, "", "\\end\\", ""])

    def log10(self, context, word):
        context = tuple(context)[1 - self.order :] if self.order > 1 else ()
        if (*context, word) in self.entries:
            return self.entries[(*context, word)][0]
        return self.entries.get(context, (0, 0))[1] + self.log10(context[1:], word)

    def scores(self, sentence, bos=True, eos=True):
        known = [word if (word,) in self.entries else "<unk>" for word in sentence.split()]
        words = ["<s>"] * bos + known + ["</s>"] * eos
        return [self.log10(words[:place], words[place]) for place in range(bos, len(words))]


def log_likelihood(model, lines):
    """Of the tokens that are possible at all."""
    return sum(word.log10 for line in lines for word in model.score_words(line) if word.log10 > -math.inf)
