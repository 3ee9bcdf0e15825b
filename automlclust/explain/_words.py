"""Numbers, dates and names as a person would write them."""

from typing import Any

import numpy as np
import pandas as pd


def column_title(name: Any) -> str:
    return f"column {name}" if isinstance(name, int | np.integer) else str(name)


def exact(value: float | pd.Timestamp) -> str:
    """Write a value in full, with no needless zeros."""
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return f"{value + 0.0:,}".removesuffix(".0")


def percent(share: float) -> str:
    """Round to a whole percentage, but never to all or none."""
    if 1e-9 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 - 1e-9 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: list[str], most: int = 5) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def printable(text: str) -> str:
    """Spell out the characters that would steer a terminal or reorder a line."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
