"""The command's options. Nothing slow is imported here, so that --help is instant."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"automlclust: error: {message}. See {self.prog} --help.\n")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    if argv and argv[0] == "predict":
        return _predict_parser().parse_args(argv[1:])
    return _fit_parser().parse_args(argv)


def _fit_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="automlclust",
        usage="automlclust FILE [-o OUT] [options]\n"
        "       automlclust predict MODEL FILE -o OUT [options]",
        description="Find the clusters among the rows of a table, and print a summary.",
        epilog="To label new rows with a saved model, see automlclust predict --help.",
    )
    parser.set_defaults(model=None)
    _add_files(parser, needs_output=False)
    parser.add_argument("--report", type=Path, metavar="HTML", help="write a report")
    parser.add_argument("--save", type=Path, metavar="MODEL", help="save the model for predict")
    _add_columns(parser)
    _add_search(parser)
    _add_reading(parser)
    return parser


def _predict_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="automlclust predict", description="Label rows with a saved model.")
    parser.set_defaults(report=None, save=None)
    parser.add_argument("model", type=Path, metavar="MODEL", help="a file written by --save")
    _add_files(parser, needs_output=True)
    _add_reading(parser)
    return parser


def _add_files(parser: argparse.ArgumentParser, *, needs_output: bool) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="CSV, TSV, Parquet, xlsx, xls, ods, ARFF or npy")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        required=needs_output,
        help="write the rows with a cluster column: .csv, .tsv, .parquet or .xlsx",
    )
    add("--json", action="store_true", help="print the summary as JSON")
    add("--traceback", action="store_true", help="show where an error arose")


def _add_columns(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("columns (each option can be repeated)").add_argument
    for flag, metavar, purpose in [
        ("--ignore", "A,B", "columns that take no part; they are still written"),
        ("--categories", "A,B", "columns whose numbers are only codes"),
        ("--weight", "A=2", "a column's weight; it also keeps one that would be left out"),
    ]:
        add(flag, action="append", default=[], metavar=metavar, help=purpose)


def _add_search(parser: argparse.ArgumentParser) -> None:
    """Each option has its estimator parameter's name. One that is not given keeps its default."""
    add = parser.add_argument_group("search", argument_default=argparse.SUPPRESS).add_argument
    add("-k", "--n-clusters", type=_count_or_range, metavar="K", help="such as 4 or 2-8")
    add("--min-cluster-size", type=int, metavar="ROWS", help="the fewest rows in a cluster")
    add("--noise", action="store_true", help="give outliers the label -1")
    add("--budget", type=int, metavar="TRIALS", help="the most trials to run")
    add("--time-limit", type=float, metavar="SECONDS", help="stop the search early")
    add("--cvi", metavar="NAME", help="what scores a partition, such as metaivm or silhouette")
    add("--optimizer", metavar="NAME", help="such as auto, random, bayes, evolution or bohb")
    add("--algorithms", type=_names, metavar="A,B", help="such as kmeans,hdbscan")
    add("--preprocess", type=_views, metavar="A,B", help="such as auto, none or standard")
    add("--metric", metavar="NAME", help="euclidean, manhattan, cosine, levenshtein, precomputed")
    add("--n-jobs", type=int, metavar="N", help="how many trials run at once")
    add("--random-state", type=int, metavar="N", help="the seed; 0 unless given")
    add("--verbose", action=argparse.BooleanOptionalAction, help="show a progress bar")


def _add_reading(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(code_pages=None)
    add = parser.add_argument_group("reading (found from the file unless given)").add_argument
    add("--separator", type=_separator, metavar="CHAR", help="such as ';' or tab")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row holds names")
    add("--skip-rows", type=_row_count, default=0, metavar="N", help="rows above the table")
    add("--decimal", choices=["point", "comma"], help="the decimal mark")
    add("--dates", choices=["day-first", "month-first"], help="what 01/02/2024 means")
    add("--sheet", metavar="NAME", help="the worksheet; the largest unless given")


def _count_or_range(text: str) -> int | tuple[int, int]:
    low, dash, high = text.partition("-")
    try:
        return (int(low), int(high)) if dash else int(low)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected such as 4 or 2-8, not {text!r}") from None


def _row_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a number of rows, not {text!r}")
    return int(text)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _views(text: str) -> str | list[str]:
    return text if text == "auto" else _names(text)


def _separator(text: str) -> str:
    separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text)
    if len(separator) != 1:
        raise argparse.ArgumentTypeError(f"expected one character, tab or space, not {text!r}")
    return separator
