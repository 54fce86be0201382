"""Write the text that the entity benchmark's word vectors learn from: a seeded sample of news and Wikipedia.

python -m recipes.embeddings_sample DATA OUTPUT [--sentences N]
"""

import argparse
import random
from pathlib import Path

from recipes.tagger_text import unlabelled_lines


def main() -> None:
    parser = argparse.ArgumentParser(description="Sample news and Wikipedia sentences for word vectors.")
    parser.add_argument("data", type=Path, help="the folder that holds corpus/ and ner/")
    parser.add_argument("output", type=Path)
    parser.add_argument("--sentences", type=int, default=350_000)
    options = parser.parse_args()
    lines = [line for domain, line in unlabelled_lines(options.data) if domain.startswith(("news", "wiki"))]
    # In random order, or fastText would lean towards the domain that it reads last.
    sample = random.Random(0).sample(lines, min(options.sentences, len(lines)))
    options.output.write_text("\n".join(sample) + "\n", encoding="utf-8")
    print(f"{options.output}: {len(sample):,} of {len(lines):,} sentences")


if __name__ == "__main__":
    main()
