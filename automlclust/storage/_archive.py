"""Write and read the zip file."""

import io
import json
import os
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from automlclust._files import atomic_write
from automlclust.storage._tree import Packer, unpack

FORMAT_VERSION = 1

_FORMAT = "automlclust model"
_ZIP_SIGNATURE = b"PK\x03\x04"
_Result = TypeVar("_Result")


def write_archive(tree: Any, path: str | os.PathLike[str]) -> None:
    """Write a tree of plain values, arrays, tables and listed dataclasses, all or nothing."""
    packer = Packer()
    packed = packer.pack(tree)
    label = {"format": _FORMAT, "version": FORMAT_VERSION, "arrays": len(packer.arrays)}
    with (
        atomic_write(path) as temporary,
        zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr("format.json", json.dumps(label))
        archive.writestr("model.json", json.dumps(packed, allow_nan=False))
        for at, array in enumerate(packer.arrays):
            with archive.open(f"arrays/{at}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def read_archive(path: str | os.PathLike[str], build: Callable[[Any], _Result]) -> _Result:
    """Return what `build` makes of the file's tree. Any fault in the content is a ValueError."""
    with Path(path).expanduser().open("rb") as file:
        is_zip = file.read(len(_ZIP_SIGNATURE)) == _ZIP_SIGNATURE
        refusal = "is not an automlclust model."
        try:
            if is_zip:
                archive = zipfile.ZipFile(file)
                label = _label(archive)
                if label.get("format") == _FORMAT:
                    if label["version"] == FORMAT_VERSION:
                        return build(_tree(archive, label["arrays"]))
                    refusal = (
                        f"has format version {label['version']}, and this automlclust reads "
                        f"version {FORMAT_VERSION}. Upgrade automlclust to load it."
                    )
        except MemoryError:
            raise
        except Exception as error:  # zipfile, zlib, json, NumPy and pandas each have their own.
            raise ValueError(
                f"{path} is truncated or damaged ({type(error).__name__}: {error})."
            ) from error
    raise ValueError(f"{path} {refusal}")


def _label(archive: zipfile.ZipFile) -> dict[str, Any]:
    return json.loads(archive.read("format.json")) if "format.json" in archive.namelist() else {}


def _tree(archive: zipfile.ZipFile, n_arrays: int) -> Any:
    # Each member is read to its end, where zipfile compares the checksum.
    members = (io.BytesIO(archive.read(f"arrays/{at}.npy")) for at in range(n_arrays))
    arrays = [np.lib.format.read_array(member, allow_pickle=False) for member in members]
    return unpack(json.loads(archive.read("model.json")), arrays)
