"""Write the text that the entity benchmark's word vectors learn from: a seeded sample of news and Wikipedia.

python -m recipes.embeddings_sample DATA OUTPUT [--sentences N]
"""

import argparse
import random
from pathlib import Path

from chuviet._files import read_lines
from recipes.corpus import domain_files
from recipes.tagger_text import unlabelled_lines


def news_and_wiki(data: Path) -> list[str]:
    """A line that several domains have belongs to the first."""
    wanted: dict[int, bool] = {}
    for domain, file in domain_files(data, "train").items():
        for line in read_lines(file):
            wanted.setdefault(hash(line), domain.startswith(("news", "wiki")))
    return [line for line in unlabelled_lines(data) if wanted[hash(line)]]


def main() -> None:
    parser = argparse.ArgumentParser(description="Sample news and Wikipedia sentences for word vectors.")
    parser.add_argument("data", type=Path, help="the folder that holds corpus/ and ner/")
    parser.add_argument("output", type=Path)
    parser.add_argument("--sentences", type=int, default=350_000)
    options = parser.parse_args()
    lines = news_and_wiki(options.data)
    # In random order, or fastText would lean towards the domain that it reads last.
    sample = random.Random(0).sample(lines, min(options.sentences, len(lines)))
    options.output.write_text("\n".join(sample) + "\n", encoding="utf-8")
    print(f"{options.output}: {len(sample):,} of {len(lines):,} sentences")


if __name__ == "__main__":
    main()
