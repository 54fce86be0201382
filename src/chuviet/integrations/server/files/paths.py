"""The paths of a JSON document's strings, for the user to choose among."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from chuviet.formats._file_job import Task
from chuviet.formats.documents._engine import Paragraph, by_block
from chuviet.integrations.server.files.guesses import LONGEST, SAMPLE_TEXTS, is_vietnamese
from chuviet.integrations.server.files.job import Job
from chuviet.integrations.server.files.order import MOST_COLUMNS

_INDEX = re.compile(r"\[\d+\]")
_MOST_STEPS = 20  # the last one holds all that is deeper
_ANY = "*"


class Paths:
    """Each string has one. If there are too many, the most varied keys become `*`."""

    def __init__(self, job: Job) -> None:
        found: dict[tuple[str, ...], list[str]] = defaultdict(list)

        def take(paragraph: Paragraph) -> None:
            if len(texts := found[_steps(paragraph.place)]) < SAMPLE_TEXTS:
                texts.append(paragraph.text[:LONGEST])

        job.read(take)
        keys: dict[int, set[str]] = defaultdict(set)
        for steps in found:
            for depth, key in enumerate(steps):
                keys[depth].add(key)
        self._merged: set[int] = set()
        for depth in sorted(keys, key=lambda depth: -len(keys[depth])):
            if len(set(map(self._name, found))) <= MOST_COLUMNS:
                break
            self._merged.add(depth)
        self.texts: dict[str, list[str]] = defaultdict(list)
        for steps, texts in found.items():
            self.texts[self._name(steps)] += texts

    def _name(self, steps: Iterable[str]) -> str:
        return ".".join(_ANY if depth in self._merged else key for depth, key in enumerate(steps))

    def of(self, paragraph: Paragraph) -> str:
        return self._name(_steps(paragraph.place))

    def proposed(self) -> list[str]:
        """Under a last step of `*`, codes may lie among the prose."""
        last_steps = {path: path.rpartition(".")[2] for path in self.texts}
        return [
            path for path, key in last_steps.items() if key != _ANY and is_vietnamese(key, self.texts[path])
        ]

    def only(self, chosen: Collection[str], task: Task) -> Task:
        """The same task, which leaves the other paths alone."""
        rewrite, wanted = task.paragraphs or by_block(task.function), set(chosen)

        def of_chosen(paragraphs: list[Paragraph]) -> list[str]:
            places = [at for at, paragraph in enumerate(paragraphs) if self.of(paragraph) in wanted]
            results = (
                dict(zip(places, rewrite([paragraphs[at] for at in places]), strict=True)) if places else {}
            )
            return [results.get(at, paragraph.text) for at, paragraph in enumerate(paragraphs)]

        return task._replace(paragraphs=of_chosen)


def _steps(place: str) -> tuple[str, ...]:
    return tuple((_INDEX.sub("", place).removeprefix(".") or "$").split(".", _MOST_STEPS))
