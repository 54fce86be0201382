"""CPU time on a local Spark cluster beside one process, and what larger corpora would cost at those rates.

    python -m benchmarks.spark DATA WORK [--every N]

Needs Linux and Java.
"""

import argparse
import math
import os
import tempfile
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pyspark import SparkContext
from pyspark.sql import SparkSession

import chuviet
import chuviet.spark
from benchmarks.measure import print_table, unpack
from benchmarks.spark_cluster import EXECUTORS, local_cluster
from chuviet._files import read_lines
from chuviet.lm._corpus import Corpus
from chuviet.lm.counts._counting import CountingOptions, count

SIZES = {"19 GB": 19e9, "1 TB": 1e12}
ORDERS = (3, 5)
# The slower the job, the fewer lines of the sample it gets.
COLUMN_JOBS = {
    "restore": (chuviet.spark.restore, chuviet.restore, 20),
    "restore(fast=True)": (partial(chuviet.spark.restore, fast=True), partial(chuviet.restore, fast=True), 4),
    "segment": (chuviet.spark.segment, chuviet.segment, 2),
    "join_words": (chuviet.spark.join_words, lambda *a, **k: chuviet.Segmenter().join(*a, **k), 1),
    "entities": (chuviet.spark.entities, chuviet.entities, 30),
}


class Seconds(NamedTuple):
    executors: float  # their JVMs and Python workers
    driver_jvm: float
    this_process: float


def cpu_so_far() -> Seconds:
    own, children = {}, defaultdict(list)
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # it has just ended
            fields = stat.read_text().rpartition(")")[2].split()
            own[int(stat.parent.name)] = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
            children[int(fields[1])].append(int(stat.parent.name))

    def below(process: int) -> float:
        return sum(own[child] + below(child) for child in children[process])

    jvm = SparkContext._gateway.proc.pid
    return Seconds(below(jvm), own[jvm], time.process_time())


def cpu_of(job: Callable[[], object]) -> Seconds:
    before = cpu_so_far()
    job()
    return Seconds(*(after - start for after, start in zip(cpu_so_far(), before, strict=True)))


def write_parts(folder: Path, lines: list[str]) -> int:
    """A file for each executor. Returns their bytes."""
    folder.mkdir(exist_ok=True)
    return sum(
        (folder / f"{part}.txt").write_bytes("".join(f"{line}\n" for line in lines[part::EXECUTORS]).encode())
        for part in range(EXECUTORS)
    )


def hours(seconds: float) -> str:
    return f"{float(f'{seconds / 3600:.2g}'):,g}"


def column_row(spark: SparkSession, name: str, sample: list[str], folder: Path) -> list[str]:
    on_cluster, in_process, every = COLUMN_JOBS[name]
    lines = list(map(chuviet.strip, sample[::every])) if name.startswith("restore") else sample[::every]
    for part in (lines[::20], lines):  # the first opens the models and warms the JVMs
        size = write_parts(folder, part)
        writer = spark.read.text(str(folder)).select(on_cluster("value")).write.format("noop").mode("append")
        cluster = sum(cpu_of(writer.save))
        alone = cpu_of(partial(deque, in_process(iter(part), threads=1), maxlen=0)).this_process
    return [
        f"`{name}`",
        f"{size / 1e6:.1f} MB",
        f"{cluster / size * 1e6:.2f}",
        f"{cluster / alone:.1f}",
        *(hours(cluster / size * target) for target in SIZES.values()),
    ]


def distinct_ngrams(text: Path) -> dict[int, int]:
    with count(Corpus(text), CountingOptions(max(ORDERS), memory="4G")) as counted:
        return {order: counted.native.level_size(order - 1, False) for order in ORDERS}


def training_rows(spark: SparkSession, sample: Path, whole: Path, folder: Path) -> Iterator[list[str]]:
    """The executors' work grows with the text, and the driver's with its distinct n-grams."""
    lines = list(read_lines(sample))
    few, many = distinct_ngrams(sample), distinct_ngrams(whole)
    size, whole_size = sample.stat().st_size, whole.stat().st_size
    write_parts(folder, lines[::8])
    chuviet.spark.train_ngrams(spark.read.text(str(folder)))  # warms the JVMs
    write_parts(folder, lines)
    for order in ORDERS:
        cluster = cpu_of(partial(chuviet.spark.train_ngrams, spark.read.text(str(folder)), order, threads=1))
        alone = cpu_of(partial(chuviet.LanguageModel.train, sample, order, threads=1)).this_process
        driver = cluster.driver_jvm + cluster.this_process
        growth = math.log(many[order] / few[order]) / math.log(whole_size / size)
        yield [
            f"{order}-gram, {size / 1e6:.0f} MB",
            f"{few[order] / 1e6:.1f} million",
            f"{cluster.executors:.1f} s",
            f"{driver:.1f} s, of which {cluster.driver_jvm:.1f} in the JVM",
            f"{alone:.1f} s",
        ]
        yield [
            f"{whole_size / 1e6:.0f} MB",
            f"{many[order] / 1e6:.1f} million: size^{growth:.2f}",
            "",
            "",
            "",
        ]
        for name, target in SIZES.items():
            times = target / size
            yield [
                name,
                f"{few[order] * times**growth / 1e9:.2g} billion",
                f"{hours(cluster.executors * times)} h",
                f"{hours(driver * times**growth)} h",
                f"{hours(alone * times)} h",
            ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument(
        "--every", type=int, default=27, help="the sample is every so many lines of the corpus"
    )
    parser.add_argument("--only", action="append", choices=[*COLUMN_JOBS, "train"], help="leave out the rest")
    options = parser.parse_args()
    if options.every < 2:
        parser.error("--every must be at least 2, to show how the n-grams grow")
    options.work.mkdir(parents=True, exist_ok=True)
    jobs = options.only or [*COLUMN_JOBS, "train"]
    sample = unpack(options.data, "train", options.work / f"train{options.every}.txt", every=options.every)
    lines = list(read_lines(sample))
    with (
        tempfile.TemporaryDirectory(dir=options.work.resolve()) as scratch,
        local_cluster(Path(scratch), {"spark.sql.shuffle.partitions": 2 * EXECUTORS}) as spark,
    ):
        folder = Path(scratch, "text")
        print_table(
            (
                "Function",
                "Sample",
                "CPU seconds per MB",
                "÷ the library",
                *(f"{n}, core-hours" for n in SIZES),
            ),
            (column_row(spark, name, lines, folder) for name in COLUMN_JOBS if name in jobs),
        )
        if "train" in jobs:
            whole = unpack(options.data, "train", options.work / "train1.txt")
            print_table(
                ("Text", "Distinct n-grams of that order", "Executors", "Driver", "Without Spark"),
                training_rows(spark, sample, whole, folder),
            )


if __name__ == "__main__":
    main()
