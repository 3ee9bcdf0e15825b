"""The saved-model file: a zip of JSON and arrays, which can be read without running code."""

from automlclust.storage._archive import FORMAT_VERSION, read_archive, write_archive
from automlclust.storage._types import NotSaved, schema

__all__ = ["FORMAT_VERSION", "NotSaved", "read_archive", "schema", "write_archive"]
