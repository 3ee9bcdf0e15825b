"""The learned parts of MetaIVM, and their file."""

import json
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

import xgboost

from automlclust._typing import Floats
from automlclust.metaivm._features import Table

# Raise this whenever a feature changes its meaning under the same name.
FEATURE_VERSION = 1


@dataclass(frozen=True, eq=False)
class Trees:
    """Boosted trees, and the names of the features that they read."""

    booster: xgboost.Booster
    names: tuple[str, ...]

    def __call__(self, table: Table) -> Floats:
        if table.names != self.names:
            differing = sorted(set(table.names) ^ set(self.names)) or "their order"
            raise ValueError(f"This MetaIVM was trained on other features: {differing}.")
        return self.booster.inplace_predict(table.values).astype(float)


@dataclass(frozen=True, eq=False)
class Model:
    """Everything that training produces.

    Attributes
    ----------
    trees
        "view": how far a view's best clustering falls short of the best view's.
        "partition", "pool": the first and second stage; how far a partition falls short.
        "confidence": the winner's agreement with the true clusters.
        "no_clusters": the chance that the data has no clusters.
        "gain": what more search would add.
        "index": how far a classical index's choice falls short.
    portfolios
        For each kind of data, the configurations to try first. Their "view" is a rank.
    """

    trees: Mapping[str, Trees]
    portfolios: Mapping[str, Sequence[Mapping[str, Any]]]

    def save(self, path: str | Path) -> None:
        manifest = {
            "feature_version": FEATURE_VERSION,
            "features": {name: trees.names for name, trees in self.trees.items()},
            "portfolios": self.portfolios,
        }
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("manifest.json", json.dumps(manifest, indent=1))
            for name, trees in self.trees.items():
                archive.writestr(f"{name}.ubj", trees.booster.save_raw("ubj"))

    @classmethod
    def load(cls, path: str | Path, like: "Model | None" = None) -> "Model":
        """Read a model, and check that it reads the same features as `like`."""
        try:
            with zipfile.ZipFile(path) as archive:
                manifest = json.loads(archive.read("manifest.json"))
                version, features = manifest["feature_version"], manifest["features"]
                stored = {name: bytearray(archive.read(f"{name}.ubj")) for name in features}
        except (zipfile.BadZipFile, KeyError, json.JSONDecodeError) as error:
            raise ValueError(f"{path} is not a MetaIVM file, or is damaged: {error}") from error
        if version != FEATURE_VERSION:
            raise ValueError(
                f"{path} was trained on version {version} of the features, and this release "
                f"computes version {FEATURE_VERSION}. Train it again."
            )
        if like and features != {name: list(trees.names) for name, trees in like.trees.items()}:
            raise ValueError(f"{path} was trained on other features. Train it again.")
        trees = {
            name: Trees(xgboost.Booster({"nthread": 1}, model_file=raw), tuple(features[name]))
            for name, raw in stored.items()
        }
        return cls(trees, manifest["portfolios"])


@cache
def shipped_model(name: str = "points") -> Model:
    with as_file(files("automlclust.metaivm") / "models" / f"{name}.zip") as path:
        return Model.load(path)
