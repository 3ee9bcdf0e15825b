"""The ways in which people write gaps, numbers and dates."""

import polars as pl

# In lower case. Among categories, "none" or "-" can be a real answer.
CATEGORY_GAPS = ["", "?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "\\n"]
GAPS = [
    *CATEGORY_GAPS,
    *["-", "--", "\N{EN DASH}", "\N{EM DASH}", ".", "..", "nat", "none", "missing"],
    *["#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"],
]
# Loosely, any number or date, perhaps with a currency or a unit.
QUANTITY = (
    r"^[-+\x{2212}(\p{Sc}\s]*[.,]?\d[-+\d\s.,:/'\x{2019}eETZ]*(\)|\s?[%\p{Sc}]|\s\S{1,4})?$"
    r"|^\d{1,2}[- ]\p{L}{3,9}[- ]\d{2,4}$"
)

# Per decimal mark: the mark, and what may stand between thousands.
_MARKS = {"point": (".", "[, ']"), "comma": (",", "[. ']")}
_UNIT = r"\s*(%|\p{Sc}|°\p{L}?)$|\s+\p{L}[\p{L}/\d]{0,5}$"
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
        "%Y-%m-%d %H:%M:%S%.f%#z",
    ],
}
_PROBED_DATES = 500


def bare_numbers(text: pl.Series) -> pl.Series:
    """Write minus signs plainly, and remove a currency or unit that all cells share."""
    text = text.str.normalize("NFKC").str.replace_many(
        ["\N{MINUS SIGN}", "\N{EN DASH}", "\N{RIGHT SINGLE QUOTATION MARK}"], ["-", "-", "'"]
    )
    for affix in (r"\p{Sc}\s*", _UNIT):
        with_digits = text.filter(text.str.contains(r"^[-+(\p{Sc}\s]*[.,]?\d"))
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
    return dates


def _parse(text: pl.Series, spelling: str) -> pl.Series:
    dates = text.str.to_datetime(spelling, time_unit="us", strict=False).dt.replace_time_zone(None)
    return dates.set((dates.dt.year() < 1000).fill_null(False), None)
