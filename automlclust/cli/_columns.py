"""Turn columns of text into numbers, dates and categories."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, TypedDict

import numpy as np
import polars as pl

from automlclust._typing import Mask
from automlclust.cli._spellings import (
    CATEGORY_GAPS,
    DATE_FORMATS,
    GAPS,
    QUANTITY,
    bare_numbers,
    may_be_dates,
    plain_text,
    read_dates,
    read_numbers,
)
from automlclust.inputs import is_mostly_readable

Measure: TypeAlias = Literal["number", "date"]
Kind: TypeAlias = Measure | Literal["category"]

_PROBED_CELLS = 1_000
_FEW_LEVELS = 10
# Postcodes and account numbers: zero-padded, or with more digits than a float can hold.
_CODE = r"^(0[0-9]{2,}|[0-9]{16,})$"
_OPTION = {"number": "--decimal", "date": "--dates"}


class Reading(TypedDict):
    """How a column was read. A saved model keeps it, so that new rows are read alike.

    `style` is the decimal mark or the order of day and month. `has_strays` tells that text among
    the values was taken for gaps, and `keeps_na` that "NA" is a category.
    """

    kind: Kind
    style: str | None
    has_strays: bool
    keeps_na: bool


@dataclass
class ColumnReader:
    """Reads the text columns of one file.

    Attributes
    ----------
    demanded
        The style that the user gave for "number" and for "date", if any.
    separator
        A text file's separator, which hints at its decimal mark.
    """

    row_numbers: pl.Series
    demanded: Mapping[str, str | None]
    separator: str | None
    notes: list[str] = field(default_factory=list)
    readings: dict[str, Reading] = field(default_factory=dict)

    def read(self, cells: pl.DataFrame, known: Mapping[str, Reading]) -> pl.DataFrame:
        """Return typed columns. Those in `known` must be of the kind given there."""
        texts = {c.name: c.str.strip_chars() for c in cells if c.dtype == pl.String}
        options = {name: self._options(text, known.get(name)) for name, text in texts.items()}
        # Columns that can be read in one way only settle those that can be read in two.
        evident = {style for _, styles in options.values() if len(styles) == 1 for style in styles}
        typed = []
        for name, (kind, styles) in options.items():
            text, before = texts[name], known.get(name)
            if kind == "category":
                typed.append(self._categories(text, before))
            else:
                style = self._choose(text, kind, styles, evident, before)
                values = styles[style or next(iter(styles))]
                typed.append(self._quantities(text, kind, style, values, before))
        return cells.with_columns(typed)

    def _options(
        self, text: pl.Series, before: Reading | None
    ) -> tuple[Kind, dict[str, pl.Series]]:
        """Return the column's kind, and its values in each style that reads the most cells."""
        kind = before["kind"] if before else self._kind(text)
        if kind == "category":
            return kind, {}
        styles = self._styles(text, kind)
        most = max(values.count() for values in styles.values())
        return kind, {style: values for style, values in styles.items() if values.count() == most}

    def _kind(self, text: pl.Series) -> Kind:
        probe = text.gather_every(len(text) // _PROBED_CELLS + 1)
        is_plain = not probe.cast(pl.Float64, strict=False).has_nulls()
        if not is_plain:
            probe = _without_gaps(probe)
            probe = (probe if probe.count() > _FEW_LEVELS else _without_gaps(text)).drop_nulls()
        if probe.str.contains(_CODE).any() and probe.str.len_bytes().n_unique() == 1:
            return "category"
        if not probe.count() or (is_plain and not may_be_dates(probe)):
            return "number"
        distinct, counts = probe.alias("cell").value_counts()
        kinds: list[Measure] = ["date", "number"] if may_be_dates(probe) else ["number", "date"]
        # One written date among serial numbers shows that they are dates too.
        readable = {kind: self._is_readable(distinct, kind) for kind in kinds}
        kind = max(kinds, key=lambda kind: readable[kind].sum())
        return kind if is_mostly_readable(readable[kind], counts.to_numpy()) else "category"

    def _is_readable(self, text: pl.Series, kind: Measure) -> Mask:
        styles = self._styles(text, kind, any_style=True).values()
        return np.any([values.is_not_null() for values in styles], axis=0)

    def _styles(self, text: pl.Series, kind: str, any_style: bool = False) -> dict[str, pl.Series]:
        """Return the column's values in each style that it may be in."""
        demanded = None if any_style else self.demanded[kind]
        if kind == "date":
            orders = [demanded, "plain"] if demanded else list(DATE_FORMATS)
            return {order: read_dates(text, order) for order in orders}
        numbers = text.cast(pl.Float64, strict=False)
        is_plain = _without_gaps(text.filter(numbers.is_null())).count() == 0
        # The quick way, for most columns: a cell such as 0.5 or 12.34 rules out the decimal comma.
        if is_plain and demanded != "comma":
            if text.head(_PROBED_CELLS).str.contains(r"\.([0-9]{1,2}|[0-9]{4,})$").any():
                return {"point": numbers}
            if not demanded and not text.str.contains(".", literal=True).any():
                return {"point": numbers, "comma": numbers}
        bare = bare_numbers(text)
        return {
            mark: read_numbers(bare, mark)
            for mark in ([demanded] if demanded else ["point", "comma"])
        }

    def _choose(
        self,
        text: pl.Series,
        kind: str,
        styles: Mapping[str, pl.Series],
        evident: set[str],
        before: Reading | None,
    ) -> str | None:
        """Pick among styles that read equally many cells, or refuse to guess. None means any."""
        first, *others = styles
        if not others:
            return first
        # Commas between cells leave only the point for decimals. Elsewhere, 1.234 is taken at its
        # word, except among semicolons, which are the sign of a decimal comma.
        is_usual = self.separator == "," or (
            self.separator != ";" and not text.str.contains(",", literal=True).any()
        )
        for hint in (evident, {before and before["style"]}, {"point"} if is_usual else set()):
            if len(agreed := [style for style in styles if style in hint]) == 1:
                return agreed[0]
        differing = styles[first].ne_missing(styles[others[0]]).arg_true()
        if differing.is_empty():
            return None
        raise ValueError(
            f"{self._cell(text, differing[0])} can be read in two ways. "
            f"Pass {_OPTION[kind]} {first} or {_OPTION[kind]} {others[0]}."
        )

    def _quantities(
        self,
        text: pl.Series,
        kind: Measure,
        style: str | None,
        values: pl.Series,
        before: Reading | None,
    ) -> pl.Series:
        unread = values.is_null().arg_true()
        strays = unread.filter(_without_gaps(text[unread]).is_not_null())
        if len(strays):
            for other in self._styles(text[strays], kind, any_style=True).values():
                if other.count():
                    cell = self._cell(text, strays.filter(other.is_not_null())[0])
                    raise ValueError(f"{cell} is not written like the column's other {kind}s.")
            cell = self._cell(text, strays[0])
            if before and not before["has_strays"]:
                raise ValueError(f"{cell} is not a {kind}, as the model needs.")
            self.notes.append(
                f"{cell} is not a {kind}. Such cells ({len(strays):,}) count as missing."
            )
        if kind == "number":
            self._check_numbers(text, values)
        elif len(found := (values.is_not_null() & text.str.contains(r"^\d{5}([.,]|$)")).arg_true()):
            self.notes.append(
                f"{self._cell(text, found[0])} is read as a spreadsheet's number for the date "
                f"{values[found[0]]:%Y-%m-%d}."
            )
        self.readings[text.name] = Reading(
            kind=kind, style=style, has_strays=len(strays) > 0, keeps_na=False
        )
        return values.alias(text.name)

    def _check_numbers(self, text: pl.Series, values: pl.Series) -> None:
        if len(infinite := values.is_infinite().arg_true()):
            raise ValueError(
                f"{self._cell(text, infinite[0])} is infinite. Correct it or empty it."
            )
        is_percent = text.str.contains("%", literal=True) & values.is_not_null()
        if is_percent.any() and len(bare := (~is_percent & (values.abs() > 1)).arg_true()):
            raise ValueError(
                f"{self._cell(text, bare[0])} stands among percentages. Give it a % sign."
            )

    def _categories(self, text: pl.Series, before: Reading | None) -> pl.Series:
        text = plain_text(text)
        lower = text.str.to_lowercase()
        levels = text.filter(~lower.is_in(CATEGORY_GAPS)).unique()
        # Among other two-letter codes, NA is North America or Namibia.
        keeps_na = before["keeps_na"] if before else levels.str.contains("^[A-Z]{2}$").all()
        if not before and len(levels) > _FEW_LEVELS and not levels.str.contains("^[0-9]+$").all():
            is_quantity = levels.str.contains(rf"{QUANTITY}|^\p{{Sc}}?[0-9.,]+\p{{L}}{{1,3}}$")
            if 2 * is_quantity.sum() > len(levels):
                examples = ", ".join(map(repr, levels.sort()[[0, len(levels) // 2, -1]]))
                self.notes.append(
                    f"Column {text.name!r} is read as categories: its cells, such as {examples}, "
                    "are not numbers or dates of one known form."
                )
        self.readings[text.name] = category_reading(keeps_na)
        is_gap = lower.is_in(CATEGORY_GAPS) & ~((text == "NA") & keeps_na)
        text = lower.zip_with(lower.is_in(["true", "false"]).fill_null(False), text)
        return text.set(is_gap.fill_null(False), None).cast(pl.Categorical)

    def _cell(self, text: pl.Series, at: int) -> str:
        return f"{text[at][:40]!r} in column {text.name!r}, row {self.row_numbers[at]},"


def category_reading(keeps_na: bool = True) -> Reading:
    return Reading(kind="category", style=None, has_strays=False, keeps_na=keeps_na)


def _without_gaps(text: pl.Series) -> pl.Series:
    if not text.count():
        return text
    return text.set(text.str.to_lowercase().is_in(GAPS).fill_null(False), None)
