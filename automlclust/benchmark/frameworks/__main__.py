"""``python -m automlclust.benchmark.frameworks FOLDER`` rebuilds the frameworks' knowledge."""

import argparse
from pathlib import Path

from automlclust.benchmark.frameworks._learning import build_knowledge

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to work, and to write knowledge.jsonl")
    print(build_knowledge(parser.parse_args().folder))
