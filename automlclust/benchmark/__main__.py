"""``python -m automlclust.benchmark STUDY FOLDER``"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from joblib import cpu_count

from automlclust.benchmark._report import write_sections
from automlclust.benchmark._study import Settings
from automlclust.benchmark.harness import MEMORY_LIMIT_GB, TIME_LIMIT, Command, GivenK

_TITLES = {
    "comparison": "The comparison of AutoML clustering frameworks",
    "automl4clust": "AutoML4Clust: optimizers and indices",
    "metaivm": "MetaIVM: a learned score against classical indices",
    "genie": "Genie against other algorithms, with k given",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a study, and return the exit code."""
    options = vars(_parser().parse_args(arguments))
    study = options.pop("study")
    options["data"], options["guests"] = tuple(options.get("data", ())), dict(options["guests"])
    run = import_module(f"automlclust.benchmark.studies.{study}").run
    try:
        print(write_sections(_TITLES[study], run(Settings(**options)), options["folder"]))
    except (OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. The same command resumes the study.", file=sys.stderr)
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m automlclust.benchmark",
        description="Run a study, and write its tables, figures and report.html. It resumes if "
        "run again with the same folder.",
    )
    studies = parser.add_subparsers(dest="study", required=True, metavar="STUDY")
    for name, title in _TITLES.items():
        study = studies.add_parser(name, help=title, description=title)
        study.set_defaults(guests=[])
        add = study.add_argument
        add("folder", type=Path, help="where to write")
        add("--full", dest="quick", action="store_false", help="the full size, not the quick one")
        add("--data", type=Path, nargs="+", default=(), metavar="PATH", help="files or folders")
        add("--jobs", dest="n_jobs", type=int, default=cpu_count(True), help="runs at once")
        if name in ("comparison", "genie"):
            add("--download", action="store_true", help="fetch the original data sets")
        if name == "comparison":
            add("--published", type=Path, metavar="CSV", help="the study's published results")
        if name != "metaivm":
            _add_harness_options(study)
    return parser


def _add_harness_options(study: argparse.ArgumentParser) -> None:
    add = study.add_argument
    add(
        "--command",
        dest="guests",
        type=_guest,
        action="append",
        metavar="'NAME=PROGRAM {input} {output}'",
        help="let another program take part, with k given if it has {k}; may be repeated",
    )
    add("--repeats", type=int, default=1, help="seeds per method and data set (default: 1)")
    add("--time-limit", type=float, default=TIME_LIMIT, help="seconds per run (%(default)g)")
    add("--memory-limit-gb", type=float, default=MEMORY_LIMIT_GB, help="per run (%(default)g)")


def _guest(text: str) -> tuple[str, Command | GivenK]:
    name, _, command = text.partition("=")
    if not name or "{input}" not in command or "{output}" not in command:
        raise argparse.ArgumentTypeError(f"expected NAME=PROGRAM {{input}} {{output}}: {text!r}")
    return name, GivenK(Command(command)) if "{k}" in command else Command(command)


if __name__ == "__main__":
    sys.exit(main())
