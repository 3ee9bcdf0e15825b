"""Rebuild MetaIVM from generated data. Run it again with the same folder to resume."""

import argparse
from pathlib import Path

from automlclust.training._build import build_model
from automlclust.training._validation import validation_report


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m automlclust.training", description=__doc__)
    parser.add_argument("folder", type=Path, help="for the records, and the result, points.zip")
    parser.add_argument("--scale", type=float, default=1.0, help="share of the usual corpus")
    parser.add_argument("--jobs", type=int, default=-1, help="processes; all cores by default")
    parser.add_argument("--validate", action="store_true", help="also test on held-out families")
    options = parser.parse_args(arguments)
    model, pools = build_model(options.folder, options.scale, options.jobs)
    model.save(options.folder / "points.zip")
    print(f"wrote {options.folder / 'points.zip'}", flush=True)
    if options.validate:
        print(validation_report(model, pools))


if __name__ == "__main__":
    main()
