import datetime as dt
import json
import subprocess
import sys
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from python_calamine import load_workbook

import automlclust
from automlclust.cli import main
from automlclust.cli._arguments import _fit_parser

QUICK = "--budget 2 -k 2 --algorithms kmeans --preprocess standard --cvi silhouette"
GROUPS = [int(row % 3 == 0) for row in range(30)]
HEADER = "id;zip;size;day;note"
LINES = [
    f"{9007199254740993000 + row};0123{group};{10 + 40 * group + row % 4},50;"
    f"{13 + row % 5}/0{1 + 6 * group}/2024;{['=1+1', 'Köln ', chr(34) + 'a;b' + chr(34)][row % 3]}"
    for row, group in enumerate(GROUPS)
]


def write(name, *lines, encoding="utf-8"):
    Path(name).write_bytes("".join(f"{line}\r\n" for line in lines).encode(encoding))


def last_cells(name):
    return [line.rsplit(b";")[-1].decode() for line in Path(name).read_bytes().splitlines()[1:]]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write("data.csv", HEADER, *LINES)

    def run(command, fails=False):
        try:
            status = main((command if "predict" in command else f"{QUICK} {command}").split())
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        assert bool(status) == fails, err
        if fails:
            assert (out, err.count("\n")) == ("", 1)
        return err if fails else out

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_the_output_is_the_input_with_one_more_cell_a_row(run, encoding):
    write("data.csv", HEADER, *LINES, encoding=encoding)
    assert "Found 2 clusters in 30 rows" in run("data.csv -o out.csv")
    lines = [line.replace(";=", ";'=") for line in LINES]
    labelled = (f"{line};{group}" for line, group in zip(lines, GROUPS, strict=True))
    write("expected.csv", f"{HEADER};cluster", *labelled, encoding=encoding)
    assert Path("out.csv").read_bytes() == Path("expected.csv").read_bytes()


def test_text_output_holds_no_formula(run):
    formulas = ["=1+1", "+SUM(A1)", "-2+cmd|x!A0", "@SUM(1)", " =A1", "+A1", "+1-555-0100"]
    harmless = ["-5", "-1.234,5 €", "-", "a=b"]
    cells = pl.Series("=A1", (formulas + harmless) * 3, pl.Categorical)
    pl.DataFrame([cells, pl.Series("x", [*GROUPS, 0, 0, 0])]).write_parquet("data.parquet")
    assert "formulas (22)" in run("data.parquet -o out.csv --json")
    written = pd.read_csv("out.csv")["'=A1"].tolist()
    assert written == ([f"'{cell}" for cell in formulas] + harmless) * 3


def test_predict_reads_its_own_output_as_it_read_the_input(run):
    run("data.csv --ignore zip,size,day -k 3 -o out.csv --save model")
    run("predict model out.csv -o again.csv")
    assert last_cells("again.csv") == last_cells("out.csv")


def test_predict_finds_a_column_whose_name_was_guarded(run):
    write("data.csv", HEADER.replace("size", "+/-"), *LINES)
    run("data.csv -o out.csv --save model")
    assert ";'+/-;" in Path("out.csv").read_text("utf-8")
    assert "Labelled 30 rows" in run("predict model out.csv -o again.csv")


def test_the_summary_gives_a_rule_for_each_cluster(run):
    assert '33.3%  typically zip is "01231"' in run("data.csv --ignore size,day,note")


@pytest.mark.parametrize("option", ["-o a.csv", "-o a.xlsx", "-o a.parquet", "--report a.html"])
def test_a_full_disk_is_named_and_leaves_the_old_file(run, option):
    resource = pytest.importorskip("resource")
    run(f"data.csv {option}")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        message = run(f"data.csv {option}", fails=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "File too large" in message
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_read_only_folder_is_refused_before_the_search(run, monkeypatch):
    # Permissions do not bind root, who may be running the tests.
    monkeypatch.setattr("os.access", lambda path, mode: False)
    assert "Cannot write out.csv: it is read-only" in run("data.csv -k 99 -o out.csv", fails=True)


def test_json_summary_and_column_options(run):
    summary = json.loads(run("data.csv --json --ignore note,DAY --weight size=2 --save model"))
    assert summary["sizes"] == [20, 10]
    assert summary["columns"] == {"zip": "category", "size": "number"}
    assert summary["left_out"] == {"id": "identifier", "day": "ignored", "note": "ignored"}
    model = automlclust.load("model")
    assert (model.budget, model.n_clusters, model.column_weights["size"]) == (2, 2, 2)


def test_every_parameter_has_an_option():
    options = {action.dest for action in _fit_parser()._actions}
    assert set(automlclust.AutoClusterer().get_params()) - options == {"column_weights"}


def test_report(run):
    run("data.csv --report report.html")
    assert "zip" in Path("report.html").read_text(encoding="utf-8")


def test_an_earlier_cluster_column_is_kept_and_takes_no_part(run):
    write("data.csv", f"{HEADER};cluster", *(f"{line};{at % 2}" for at, line in enumerate(LINES)))
    assert "cluster" in json.loads(run("data.csv -o out.tsv --json"))["left_out"]
    out = pd.read_csv("out.tsv", sep="\t")
    assert (out["cluster"].tolist(), out["cluster_2"].tolist()) == ([0, 1] * 15, GROUPS)


def test_units_and_totals_are_written_without_a_cluster(run):
    write("data.csv", HEADER, ";;cm;;", *LINES, "Total;;900;;")
    run("data.csv -o out.csv")
    assert last_cells("out.csv") == ["", *map(str, GROUPS), ""]


def test_xlsx_output_keeps_text_as_text_and_can_be_read_again(run):
    run("data.csv -o out.xlsx")
    run("out.xlsx -o again.xlsx")
    with load_workbook("again.xlsx") as book:
        row = book.get_sheet_by_index(0, load_merged_cells=False).to_python()[1]
    assert row == ["9007199254740993000", "01231", "50,50", "13/07/2024", "=1+1", 1, 1]
    with zipfile.ZipFile("out.xlsx") as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")


def test_parquet_keeps_its_types(run):
    table = pl.DataFrame(
        {
            "id": [2**62 + row for row in range(30)],
            "price": [Decimal(f"{10 + 40 * group}.{row:02}") for row, group in enumerate(GROUPS)],
            "day": [dt.date(2024, 1 + 6 * group, 1) for group in GROUPS],
            "flag": [None, *map(bool, GROUPS[1:])],
            "tags": [["a"]] * 30,
        }
    )
    table.write_parquet("data.parquet")
    summary = json.loads(run("data.parquet -o out.parquet --ignore tags,id --save model --json"))
    assert summary["columns"] == {"price": "number", "day": "date", "flag": "category"}
    assert pl.read_parquet("out.parquet").equals(table.with_columns(cluster=pl.Series(GROUPS)))
    run("predict model data.parquet -o out.xlsx")
    with load_workbook("out.xlsx") as book:
        row = book.get_sheet_by_index(0, load_merged_cells=False).to_python()[4]
    assert row == [str(2**62 + 3), 50.03, dt.date(2024, 7, 1), True, "['a']", 1]


def test_predict_reads_columns_as_fit_did(run):
    run("data.csv --ignore zip,size,note --save days")
    write("new.csv", "extra;Day", "1;01/07/2024", "2;07/01/2024")
    run("predict days new.csv -o out.csv")
    assert last_cells("out.csv") == ["1", "0"]

    run("data.csv --ignore zip,day,note --save sizes")
    write("new.csv", "extra;size", "1;50,125", "2;10,125")
    run("predict sizes new.csv -o out.csv")
    assert last_cells("out.csv") == ["1", "0"]
    write("new.csv", "extra;size", "1;50,125", "2;big")
    assert "'big' in column 'size', row 3" in run("predict sizes new.csv -o out.csv", fails=True)
    assert "needs the columns 'day'" in run("predict days new.csv -o out.csv", fails=True)


def test_predict_keeps_the_code_page_and_the_categories_of_fit(run):
    write(
        "data.csv", "n;kind", *(f"1;{['Köln', 'São', '7', '7', '7'][at % 5]}" for at in range(30))
    )
    run("data.csv --save model -k 3 -o out.csv")
    expected = last_cells("out.csv")[2]
    write("new.csv", "kind;n", "7;1", "7;1")
    run("predict model new.csv -o out.csv")
    assert last_cells("out.csv") == [expected] * 2

    write("data.csv", "n;größe", *(f"1;{group}" for group in GROUPS), encoding="cp1252")
    run("data.csv --save model --encoding cp1252")
    run("predict model data.csv -o out.csv")
    assert last_cells("out.csv") == list(map(str, GROUPS))


def test_predict_with_a_model_fitted_on_an_array(run):
    X = np.c_[np.array(GROUPS) * 9.0, np.ones(30)]
    automlclust.AutoClusterer(2, n_clusters=2).fit(X).save("model")
    np.save("new.npy", X)
    run("predict model new.npy -o out.csv")
    assert pd.read_csv("out.csv")["cluster"].tolist() == GROUPS
    assert "needs 2 columns" in run("predict model data.csv -o out.csv", fails=True)


def test_strings_by_spelling(run):
    write(
        "data.csv",
        "n;name",
        *(f"1;{['smith', 'alexandra'][g]}{at % 4}" for at, g in enumerate(GROUPS)),
    )
    run("data.csv --metric levenshtein --preprocess auto --ignore n --save model")
    run("predict model data.csv -o out.csv")
    assert last_cells("out.csv") == list(map(str, GROUPS))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("data.csv -o ./data.csv", "would overwrite the input"),
        ("data.csv --save link.csv", "would overwrite the input"),
        ("data.csv -o a.csv --report a.csv", "would overwrite --output"),
        ("predict data.csv new.csv -o out.csv", "not an automlclust model"),
        ("absent.csv", "absent.csv: No such file"),
        ("data.csv -o absent/out.csv", "no folder absent"),
        ("data.csv -o out.pdf", ".parquet or .xlsx"),
        ("data.csv --ignore colour", "'colour', but the columns are 'id'"),
        ("data.csv --weight size", "as in age=2"),
        ("data.csv --cvi best", "cvi must be one of"),
        ("data.csv --encoding ascii", "can't decode"),
        ("data.csv -k some", "4 or 2-8"),
    ],
)
def test_an_error_is_one_line_and_writes_nothing(run, command, message):
    Path("link.csv").hardlink_to("data.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in run(command, fails=True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_help_imports_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "automlclust", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "--report" in done.stdout
    assert "argparse" in imported
    assert not imported & {"numpy", "polars"}
