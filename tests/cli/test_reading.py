"""Files as people save them must give the right values, or a message that names the cause."""

import datetime as dt
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from automlclust.cli._arguments import parse
from automlclust.cli._features import features_to_fit
from automlclust.cli._readers import read_table

HEADER = "city,income,score,day"
CITIES = ["Zürich", "São Paulo", "Köln"] * 4
INCOMES = [1000.25 + 1111 * row for row in range(12)]
SCORES = [row - 5.5 for row in range(12)]
DAYS = [dt.datetime(2024, row + 1, row + 8) for row in range(12)]


def table_text(separator=",", number=str, day="%Y-%m-%d", header=HEADER):
    rows = [
        [city, number(income), number(score), moment.strftime(day)]
        for city, income, score, moment in zip(CITIES, INCOMES, SCORES, DAYS, strict=True)
    ]
    return "".join(separator.join(row) + "\n" for row in [header.split(","), *rows] if row != [""])


def with_commas(number, between=""):
    return f"{number:_}".replace(".", ",").replace("_", between)


CLEAN = table_text()


@pytest.fixture
def read(tmp_path):
    def read(content, *arguments, name="data.csv"):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        options = parse([str(tmp_path / name), *arguments])
        table = read_table(options.file, options)
        features = features_to_fit(table, options)[0]
        return features.X, " ".join(table.notes + features.notes)

    return read


def columns(X):
    return [column.tolist() for _, column in X.items()]


SAME_TABLE = {
    "clean": CLEAN,
    "tabs": table_text("\t"),
    "padded": table_text(", ", lambda number: f'"{number:,}"'),
    "decimal commas": table_text(";", with_commas),
    "thousands points": table_text(";", lambda number: with_commas(number, ".")),
    "thousands spaces": table_text(";", lambda number: with_commas(number, "\xa0") + " €"),
    "accounts": table_text("\t", lambda n: f"${n:,}" if n > 0 else f"(${-n})"),
    "units": table_text(number=lambda number: f"{number} kg".replace("-", "\N{MINUS SIGN}")),
    "day first": table_text(day="%d/%m/%Y"),
    "month first": table_text(day="%m/%d/%y"),
    "dots": table_text(day="%d.%m.%Y"),
    "month names": table_text(day="%d %b %Y"),
    "zone": table_text(day="%Y-%m-%dT02:00:00+02:00"),
    "compact dates": table_text(day="%Y%m%d"),
    "named zone": table_text(day="%Y-%m-%d 00:00:00 UTC"),
    "one serial date": CLEAN.replace("2024-01-08", "45299"),
    "currency code": table_text(number=lambda number: f"USD {number}"),
    "percentages": table_text(number=lambda n: f"{100 * n}%" if abs(n) > 1 else str(n)),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": table_text("\t").encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "separator line": "sep=;\n" + table_text(";"),
    "title": "Sales, by city\n\n" + table_text(";", with_commas),
    "padded title": "Sales,,,\nYear,2024,,\n,,,\n" + CLEAN,
    "group names": "Where,Values,,\n" + CLEAN,
    "units row": CLEAN.replace("\n", "\n,EUR,points,\n", 1),
    "empty rows": "\n" + CLEAN.replace("\nKöln", "\n\n  \n,,,\nKöln"),
    "remarks": "# Sales\n# north, south, east, west, abroad\n" + CLEAN,
    "joined files": CLEAN.replace("\nKöln", f"\n{HEADER}\nKöln"),
    "total and mean": CLEAN + "Total,85329,0,\nAverage,7110.75,0,\n",
    "totals and footnote": CLEAN + "Total,85329,0,\nSource: our shops,,,\n",
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_forms_of_one_table(form, read):
    X = read(SAME_TABLE[form])[0]
    assert list(X) == HEADER.split(",")
    assert columns(X) == [CITIES, INCOMES, SCORES, DAYS]


def test_no_header(read):
    X, notes = read(table_text(";", with_commas, header=""))
    assert columns(X) == [CITIES, INCOMES, SCORES, DAYS]
    assert "--header" in notes


@pytest.mark.parametrize(
    ("text", "arguments", "expected"),
    [
        ("0,1\n2.5,3\n4.5,7\n", [], {"0": [2.5, 4.5], "1": [3, 7]}),
        (
            "land,1990,1995\nA,1,2\nB,3,5\n",
            [],
            {"land": ["A", "B"], "1990": [1, 3], "1995": [2, 5]},
        ),
        (",x\n0,1.5\n1,2.5\n", [], {"Unnamed: 0": [0, 1], "x": [1.5, 2.5]}),
        ("x,x\n1,2\n3,4\n", [], {"x": [1, 3], "x_2": [2, 4]}),
        ("a,b\nx,y\nx,z\n", [], {"a": ["x", "x"], "b": ["y", "z"]}),
        ("x,y\nx,z\nw,y\n", [], {"column_1": ["x", "x", "w"], "column_2": ["y", "z", "y"]}),
        (" 1.5   2\n13.5   4\n", [], {"column_1": [1.5, 13.5], "column_2": [2, 4]}),
        ("# x y\n1.5 2\n3.5 4\n", [], {"x": [1.5, 3.5], "y": [2, 4]}),
        ("x y z\n1 2 a\n3 4 b\n", [], {"x": [1, 3], "y": [2, 4], "z": ["a", "b"]}),
        ("n,x\nAda,1\nBo,2\nMax,3\n", [], {"n": ["Ada", "Bo", "Max"], "x": [1, 2, 3]}),
        ("m,x\n2024-03,1\n", [], {"m": [dt.datetime(2024, 3, 1)], "x": [1]}),
        ("part,x\n1234-03,1\n", [], {"part": ["1234-03"], "x": [1]}),
        ("7,3\n1,2\n", ["--header"], {"7": [1], "3": [2]}),
        ("x\n1,5\n2,5\n", ["--separator", ";"], {"x": [1.5, 2.5]}),
        ('x,y\n1,5" disk\n2,"a,\nb"\n', [], {"x": [1, 2], "y": ['5" disk', "a,\nb"]}),
        ("zip,y\n01234,1\n10115,2\n", [], {"zip": ["01234", "10115"], "y": [1, 2]}),
        ("x,y\n7,1\n8,2\n", ["--categories", "x"], {"x": ["7", "8"], "y": [1, 2]}),
        ("x,y\nNA,1\nEU,2\n", [], {"x": ["NA", "EU"], "y": [1, 2]}),
        ("x;y\n1.234;0,5\n2.345;1\n", [], {"x": [1234, 2345], "y": [0.5, 1]}),
        ("x;y\n1.234;0.5\n2.345;1\n", [], {"x": [1.234, 2.345], "y": [0.5, 1]}),
        ("x;y\n1,234;5\n2,345;1\n", ["--decimal", "comma"], {"x": [1.234, 2.345], "y": [5, 1]}),
        ("d\n01/02/2024\n", ["--dates", "day-first"], {"d": [dt.datetime(2024, 2, 1)]}),
    ],
)
def test_small_tables(text, arguments, expected, read):
    assert read(text, *arguments)[0].to_dict("list") == expected


@pytest.mark.parametrize(
    ("name", "is_date"),
    [
        *[(name, True) for name in ("date", "Order Date", "orderDate", "ORDER_DATE")],
        *[(name, False) for name in ("income", "candidates", "sales_to_date", "Paid To Date")],
    ],
)
def test_serial_numbers_are_dates_only_under_the_name_of_one(name, is_date, read):
    X, notes = read(f"{name},y\n45299,1\n45300.75,2\n")
    dates = [dt.datetime(2024, 1, 8), dt.datetime(2024, 1, 9, 18)]
    assert X[name].tolist() == (dates if is_date else [45299, 45300.75])
    assert ("2024-01-08" in notes) == is_date


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "NULL", "?", "-", "#DIV/0!", "nan"])
def test_spellings_of_a_gap(gap, read):
    X, notes = read(CLEAN.replace("1000.25", gap))
    np.testing.assert_array_equal(X["income"], [np.nan, *INCOMES[1:]])
    assert not notes


def test_stray_text_among_numbers_is_a_gap_and_is_reported(read):
    X, notes = read(CLEAN.replace("2111.25", "about 2000"))
    np.testing.assert_array_equal(X["income"], [INCOMES[0], np.nan, *INCOMES[2:]])
    assert "'about 2000' in column 'income', row 3" in notes


def test_numbers_in_mixed_units_are_not_silently_text(read):
    notes = read(table_text(number=lambda n: f"{n} kg" if n % 2 > 1 else f"{n} g"))[1]
    assert "'income' is read as categories" in notes


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no data rows"),
        ("x;y\n1,234;5\n2,345;1\n", "'1,234' in column 'x', row 2.*--decimal"),
        ("d,y\n01/02/2024,1\n03/04/2024,2\n", "'01/02/2024'.*--dates"),
        (table_text(";", with_commas).replace("-4,5", "-4.5"), "'-4.5'.*row 3.*not written like"),
        (CLEAN.replace("2111.25", "2,111.25"), "row 3 has more cells"),
        ("x\n1,5\n2,5\n3,5\n", "row 2 has more cells"),
        (CLEAN.replace("Köln", '"Köln', 1), "quotes on line 4"),
        (CLEAN.replace("2111.25", "inf"), "row 3, is infinite"),
        ("x,y\n5%,1\n7,2\n", "'7' in column 'x', row 3, stands among percentages"),
        (bytes(range(32)) * 9, "not text"),
    ],
)
def test_refusals_name_the_cause(content, message, read):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods", "parquet", "npy", "arff"])
def test_a_file_that_is_not_what_its_name_says(suffix, read):
    with pytest.raises(ValueError, match=f"Cannot read .*data.{suffix}"):
        read(CLEAN, name=f"data.{suffix}")


def test_a_workbook_with_a_title_and_numbers_stored_as_text(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "data.xlsx", {"default_date_format": "d/m/yy"}) as book:
        book.add_worksheet("Read me").write_column("A1", ["About", "our sales"])
        sheet = book.add_worksheet("Sales")
        sheet.write("B1", "Sales")
        sheet.write_row("B3", HEADER.split(","))
        for at, cells in enumerate([CITIES, INCOMES, map(str, SCORES), DAYS]):
            sheet.write_column(3, at + 1, cells)
    X, notes = read(None, name="data.xlsx")
    assert columns(X[HEADER.split(",")]) == [CITIES, INCOMES, SCORES, DAYS]
    assert "'Sales'" in notes
    with pytest.raises(ValueError, match="no sheet 'Costs'"):
        read(None, "--sheet", "Costs", name="data.xlsx")


@pytest.mark.parametrize("name", ["sales.xls", "sales.ods"])
def test_other_workbooks(name, read):
    """The files hold the table above in typed cells. xlwt and odfpy wrote them."""
    X = read(Path(__file__).with_name(name).read_bytes(), name=name)[0]
    assert list(X) == HEADER.split(",")
    assert columns(X) == [CITIES, INCOMES, SCORES, DAYS]


def test_arff(read):
    header = "% remark\n@RELATION r\n@attribute 'a b' REAL\n@attribute c {1, 2}\n"
    dense = header + "@attribute d date 'yyyy-MM-dd'\n@data\n1.5, 2,'2024-01-08'\n?,1,?\n"
    X = read(dense, name="data.arff")[0]
    assert X.iloc[0].to_dict() == {"a b": 1.5, "c": "2", "d": DAYS[0]}
    assert X.iloc[1].isna().tolist() == [True, False, True]
    X = read(header + "@data\n{0 1.5}\n{1 2}\n", name="data.arff")[0]
    assert columns(X) == [[1.5, 0], ["1", "2"]]


def test_npy(read, tmp_path):
    array = np.arange(6, dtype=">f4").reshape(3, 2)
    np.save(tmp_path / "data.npy", array)
    np.testing.assert_array_equal(read(None, name="data.npy")[0], array)
    np.save(tmp_path / "data.npy", pd.Series([{}]).to_numpy())
    with pytest.raises(ValueError, match="allow_pickle"):
        read(None, name="data.npy")
