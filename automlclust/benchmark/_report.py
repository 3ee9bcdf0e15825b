"""Write sections as CSV tables, PNG figures and one HTML page."""

import base64
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader

from automlclust._files import atomic_write
from automlclust.benchmark._study import Section

_FORMULA_STARTS = tuple("=+-@\t\r")


def write_sections(title: str, sections: Iterable[Section], folder: str | os.PathLike[str]) -> Path:
    """Write each section's files as it arrives, then the page. Return the page's path."""
    folder, parts = Path(folder), []
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "failures.csv").unlink(missing_ok=True)  # An earlier study's would pass for ours.
    for section in sections:
        part: dict[str, Any] = {"section": section}
        if section.table is not None:
            table = write_table(section.table, folder / f"{section.name}.csv")
            if section.shows_table:
                cells = table.astype(object).map(_shown)
                part["table"] = cells.to_html(index=False, border=0)
        if section.figure is not None:
            with atomic_write(folder / f"{section.name}.png") as temporary:
                section.figure.savefig(temporary, dpi=110, bbox_inches="tight")
                part["image"] = base64.b64encode(temporary.read_bytes()).decode()
        parts.append(part)
    templates = Environment(loader=PackageLoader("automlclust", "."), autoescape=True)
    page = templates.get_template("benchmark/report.html").render(title=title, parts=parts)
    with atomic_write(folder / "report.html") as temporary:
        temporary.write_text(page, encoding="utf-8")
    return folder / "report.html"


def write_table(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Write `table` with its index as columns, unless that only counts rows. Return it so."""
    table = table.rename_axis(columns=None).reset_index(drop=isinstance(table.index, pd.RangeIndex))
    with atomic_write(path) as temporary:
        safe = table.map(_as_text).rename(columns=_as_text)
        safe.to_csv(temporary, index=False, float_format="%.5g")
    return table


def _as_text(cell: Any) -> Any:
    """Keep a spreadsheet from running a name or an error message as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def _shown(value: Any) -> str:
    if pd.isna(value):
        return ""
    if not isinstance(value, float):
        return str(value)
    if 0 < abs(value) < 0.0005:
        return f"{value:.1e}"
    return f"{value:.3f}" if abs(value) < 10 else f"{value:,.1f}"
