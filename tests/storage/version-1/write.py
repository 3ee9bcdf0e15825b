"""Write this folder's files: python tests/storage/version-1/write.py

They stand for the models that users have saved. Once a format version is released, its files are
never written again: a changed format gets a new version and a new folder.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from automlclust import AutoClusterer
from automlclust.storage import FORMAT_VERSION, schema

FOLDER = Path(__file__).parent


def examples(seed, n_rows):
    """Return each model's rows and parameters."""
    rng = np.random.default_rng(seed)
    group = np.arange(n_rows) % 3
    array = (rng.normal(size=(n_rows, 2)) + np.array([[0, 0], [9, 0], [0, 9]])[group]).round(2)
    table = pd.DataFrame(
        {
            "id": np.arange(n_rows),
            "size": np.where(np.arange(n_rows) == 4, np.nan, array[:, 0]),
            "weight": array[:, 1],
            "colour": np.array(["red", "grün", "blue"])[group],
            "seen": [f"202{g}-03-{rng.integers(10, 28)}" for g in group],
        }
    )
    stems = np.array(["johnson", "alexandra", "wu"])[group]
    strings = np.char.add(stems, rng.choice(list("abcdef"), n_rows))
    return {
        "array": (array, {"noise": True}),
        "table": (table, {"column_weights": {"weight": 2}}),
        "strings": (strings, {"metric": "levenshtein"}),
    }


def write_json(name, content):
    (FOLDER / name).write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    if FOLDER.name != f"version-{FORMAT_VERSION}":
        raise SystemExit(f"automlclust now writes version {FORMAT_VERSION}. Keep these files.")
    write_json("schema.json", schema())
    for name, (rows, parameters) in examples(seed=0, n_rows=60).items():
        model = AutoClusterer(6, n_clusters=3, **parameters).fit(rows)
        model.save(FOLDER / f"{name}.model")
        new = examples(seed=1, n_rows=6)[name][0]
        expected = {
            "rows": new.to_dict("list") if isinstance(new, pd.DataFrame) else new.tolist(),
            "labels": model.predict(new).tolist(),
            "probabilities": model.predict_proba(new).tolist(),
            "description": str(model.describe()).splitlines(),
        }
        write_json(f"{name}.json", expected)
