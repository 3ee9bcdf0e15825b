"""Turn a tree of values into JSON and a list of arrays, and back.

None, booleans, integers, finite floats, strings and lists are themselves. Anything else is an
object with one key, which names its kind.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from automlclust.storage._types import TYPES, NotSaved

_NAMES = {cls: name for name, cls in TYPES.items()}
# Under these keys and fields stands what the user passed in, which may be any object.
_USER_VALUES = ("parameters", "config")


class Packer:
    """Packs values. `arrays` collects the arrays that the JSON refers to by position."""

    def __init__(self) -> None:
        self.arrays: list[np.ndarray] = []
        self._positions: dict[int, int] = {}

    def pack(self, value: Any, is_users: bool = False) -> Any:
        if isinstance(value, np.number | np.bool_ | np.str_):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": str(value)}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, list):
            return [self.pack(item, is_users) for item in value]
        if isinstance(value, tuple):
            return {"tuple": self.pack(list(value), is_users)}
        if isinstance(value, Mapping):
            return {
                "mapping": [
                    [self.pack(key, is_users), self._entry(key, item, is_users)]
                    for key, item in value.items()
                ]
            }
        if isinstance(value, np.ndarray):
            if value.dtype.hasobject:
                return {"objects": self.pack(value.tolist(), is_users)}
            return {"array": self._position(value)}
        if isinstance(value, pd.DataFrame):
            return self._table(value)
        if name := _NAMES.get(type(value)):
            return {
                name: {
                    f.name: self._entry(f.name, getattr(value, f.name), is_users)
                    for f in fields(value)
                }
            }
        if is_users:
            return self.pack(NotSaved(getattr(value, "__name__", type(value).__name__)))
        raise TypeError(f"The saved-model format has no place for a {type(value).__name__}.")

    def _entry(self, key: Any, value: Any, is_users: bool) -> Any:
        return self.pack(value, is_users or key in _USER_VALUES)

    def _position(self, array: np.ndarray) -> int:
        if id(array) not in self._positions:
            self._positions[id(array)] = len(self.arrays)
            self.arrays.append(array)
        return self._positions[id(array)]

    def _table(self, table: pd.DataFrame) -> Any:
        """Pack a table whose index counts from 0."""
        names = self.pack(table.columns.tolist())
        if all(dtype == np.float64 for dtype in table.dtypes):  # One array, however wide.
            return {"matrix": [names, self.pack(table.to_numpy(np.float64))]}
        return {"table": [names, [self._column(column) for _, column in table.items()]]}

    def _column(self, column: pd.Series) -> Any:
        if isinstance(column.dtype, pd.CategoricalDtype):
            cat = column.cat
            return {
                "categorical": self.pack(
                    [cat.codes.to_numpy(), cat.categories.tolist(), cat.ordered]
                )
            }
        if isinstance(column.dtype, pd.DatetimeTZDtype):
            moments = column.dt.tz_convert(None).to_numpy()
            return {"zoned": self.pack([moments, _zone_name(column.dtype.tz)])}
        return self.pack(column.to_numpy())


def _zone_name(zone: Any) -> str:
    try:
        return str(pd.DatetimeTZDtype(tz=str(zone)).tz)
    except (KeyError, ValueError):  # A zone without a name; the moments stay the same.
        return "UTC"


def unpack(node: Any, arrays: Sequence[np.ndarray]) -> Any:
    """Rebuild a packed value. Only the classes in `TYPES` are ever constructed."""
    if isinstance(node, list):
        return [unpack(item, arrays) for item in node]
    if not isinstance(node, dict):
        return node
    [(kind, content)] = node.items()
    if kind == "array":
        return arrays[content]
    if kind in TYPES:
        return TYPES[kind](**{name: unpack(item, arrays) for name, item in content.items()})
    if kind not in _BUILDERS:
        raise ValueError(f"unknown type {kind!r}")
    return _BUILDERS[kind](unpack(content, arrays))


_BUILDERS: dict[str, Any] = {
    "float": float,
    "tuple": tuple,
    "mapping": dict,
    "objects": lambda items: np.array(items, dtype=object),
    "matrix": lambda parts: pd.DataFrame(parts[1], columns=pd.Index(parts[0])),
    "table": lambda parts: pd.DataFrame(dict(zip(*parts, strict=True))),
    "categorical": lambda parts: pd.Categorical.from_codes(*parts),
    "zoned": lambda parts: pd.DatetimeIndex(parts[0], tz="UTC").tz_convert(parts[1]),
}
