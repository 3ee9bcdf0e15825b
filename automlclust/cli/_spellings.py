"""The ways in which people write gaps, numbers and dates."""

import re

import polars as pl

from automlclust.inputs import GAP_SPELLINGS

# In lower case. Among categories, "none" or "-" can be a real answer.
CATEGORY_GAPS = ["", "?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "\\n"]
GAPS = list(GAP_SPELLINGS)
_FORMULA_START = r"\s*[-+=@]"
_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD)"
_LEAD = rf"^(?:[-+\x{{2212}}(\s]|{_CURRENCY})*[.,]?\d"
# Loosely, any number or date, perhaps with a currency or a unit.
QUANTITY = (
    _LEAD + r"[-+\d\s.,:/'\x{2019}eETZ]*(\)|\s?[%\p{Sc}]|\s\S{1,4})?$"
    r"|^\d{1,2}[- ]\p{L}{3,9}[- ]\d{2,4}$"
)

# Per decimal mark: the mark, and what may stand between thousands.
_MARKS = {"point": (".", "[, ']"), "comma": (",", "[. ']")}
_UNIT = r"\s*(\p{Sc}|°\p{L}?)$|\s+\p{L}[\p{L}/\d]{0,5}$"
_SIGNED_NUMBER = (
    rf"^\s*[-+]({_CURRENCY}?[\s.,]?\d[\d\s.,'\x{{2019}}]*([eE][-+]?\d+)?(%|{_UNIT})?|-*)\s*$"
)
_TIMES = ["", " %H:%M", " %H:%M:%S%.f", " %I:%M %p", " %I:%M:%S %p"]


def _date_formats(*days: str) -> list[str]:
    return [day + time for day in days for time in _TIMES]


# Two-digit years come first, because %Y would read 24 as the year 24.
DATE_FORMATS = {
    "day-first": _date_formats("%d/%m/%y", "%d-%m-%y", "%d/%m/%Y", "%d-%m-%Y"),
    "month-first": _date_formats("%m/%d/%y", "%m-%d-%y", "%m/%d/%Y", "%m-%d-%Y"),
    "plain": [
        *_date_formats("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%y", "%d.%m.%Y"),
        *_date_formats("%d-%b-%y", "%d-%b-%Y", "%d %B %Y", "%B %d, %Y"),
        *["%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M:%S%.f%#z"],
        *["%Y-%m-%d %H:%M:%S%.f%#z", "%Y-%m-%d %H:%M:%S%.f UTC"],
    ],
}
_PROBED_DATES = 500
# Held to recent years, because part numbers look much the same.
_MONTH = r"^(19|20)\d\d-\d\d$"
_COMPACT_DATE = r"^(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d$"
# A spreadsheet counts days from 30 December 1899. The range is the years 1927 to 2099.
_SERIAL_OF_1970, _SERIALS = 25_569, (10_000, 73_050)
# "Order date" or "orderDate", but not "candidate" or "sales to date".
_DATE_NAME = re.compile(
    r"(?i:(?<![a-z])(?<!to.)(date|datum|fecha)|(?<!to)(?<!to.)(?-i:Date))(?![a-z])"
)


def is_formula(text: pl.Expr) -> pl.Expr:
    """Find what a spreadsheet would compute. A signed number and a dash for a gap are safe."""
    return text.str.contains(f"^{_FORMULA_START}") & ~text.str.contains(_SIGNED_NUMBER)


def plain_text(text: pl.Series) -> pl.Series:
    """Give a name or a category one spelling, without the apostrophe that guards a formula."""
    unguarded = text.str.replace(rf"^'({_FORMULA_START})", "${1}")
    return unguarded.str.strip_chars().str.normalize("NFC")


def bare_numbers(text: pl.Series) -> pl.Series:
    """Write minus signs plainly, and remove a currency or unit that all cells share."""
    text = text.str.normalize("NFKC").str.replace_many(
        ["\N{MINUS SIGN}", "\N{EN DASH}", "\N{RIGHT SINGLE QUOTATION MARK}"], ["-", "-", "'"]
    )
    # As in a spreadsheet, whose typed cell for 5% holds 0.05.
    text = text.str.replace(r"\s*%(\)?)$", "e-2${1}")
    for affix in (rf"{_CURRENCY}\s*", _UNIT):
        with_digits = text.filter(text.str.contains(_LEAD))
        if with_digits.str.extract(affix, 0).drop_nulls().str.strip_chars().n_unique() == 1:
            text = text.str.replace(affix, "").str.strip_chars()
    return text.str.replace(r"^\((.+)\)$|^(.+)-$", "-${1}${2}")


def read_numbers(text: pl.Series, decimal: str) -> pl.Series:
    """Return floats, with null where a cell is no number under this decimal mark."""
    mark, between = _MARKS[decimal]
    whole = rf"[1-9][0-9]{{0,2}}({between}[0-9]{{2,3}})*{between}[0-9]{{3}}|[0-9]*"
    is_valid = text.str.contains(
        rf"^[-+]?(({whole})([{mark}][0-9]*)?([eE][-+]?[0-9]+)?|(?i:inf|infinity))$"
    )
    plain = text.str.replace_all(between, "").str.replace(mark, ".", literal=True)
    return plain.cast(pl.Float64, strict=False).set(~is_valid.fill_null(False), None)


def read_dates(text: pl.Series, order: str) -> pl.Series:
    """Return moments in UTC, with null where a cell is no date in this order."""
    dates = pl.Series(dtype=pl.Datetime("us")).extend_constant(None, len(text))
    probe = text.drop_nulls()
    probe = probe.gather_every(len(probe) // _PROBED_DATES + 1)
    for spelling in DATE_FORMATS[order]:
        if _parse(probe, spelling).count():
            dates = dates.zip_with(dates.is_not_null(), _parse(text, spelling))
    if dates.count() < text.count():
        compact = _parse(text.str.extract(_COMPACT_DATE, 0), "%Y%m%d")
        months = _parse(text.str.extract(_MONTH, 0), "%Y-%m")
        for others in compact, months, _serial_dates(text):
            dates = dates.zip_with(dates.is_not_null(), others)
    return dates


def may_be_dates(text: pl.Series) -> bool:
    """Tell whether a column that reads as numbers and as dates is meant as dates."""
    return bool(_DATE_NAME.search(text.name) or text.str.contains(_COMPACT_DATE).all())


def _serial_dates(text: pl.Series) -> pl.Series:
    days = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    days = days.set(~days.is_between(*_SERIALS).fill_null(False), None)
    seconds = ((days - _SERIAL_OF_1970) * 86_400).round().cast(pl.Int64)
    return (seconds * 1_000_000).cast(pl.Datetime("us"))


def _parse(text: pl.Series, spelling: str) -> pl.Series:
    dates = text.str.to_datetime(spelling, time_unit="us", strict=False).dt.replace_time_zone(None)
    return dates.set((dates.dt.year() < 1000).fill_null(False), None)
