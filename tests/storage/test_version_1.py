"""Files of the first format version must always open."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import automlclust
from automlclust.storage import FORMAT_VERSION, schema

FOLDER = Path(__file__).parent / "version-1"


def test_the_stored_fields_are_those_of_the_format_version():
    pinned = FOLDER.with_name(f"version-{FORMAT_VERSION}") / "schema.json"
    assert schema() == json.loads(pinned.read_text()), (
        "A stored dataclass changed. See 'Changing the format' in docs/saved-models.md."
    )


@pytest.mark.parametrize("name", ["array", "table", "strings"])
def test_a_committed_model_predicts_and_describes_as_when_it_was_saved(name):
    expected = json.loads((FOLDER / f"{name}.json").read_text())
    rows = pd.DataFrame(expected["rows"]) if name == "table" else expected["rows"]
    model = automlclust.load(FOLDER / f"{name}.model")
    assert model.predict(rows).tolist() == expected["labels"]
    np.testing.assert_allclose(model.predict_proba(rows), expected["probabilities"], atol=1e-6)
    assert str(model.describe()).splitlines() == expected["description"]


def test_a_loaded_model_does_not_need_the_scoring_model():
    script = (
        "import sys, xgboost, automlclust; xgboost.Booster.__init__ = None; "
        "model = automlclust.load(sys.argv[1]); model.describe(); "
        "print(len(set(model.predict([[0, 0], [9, 0], [0, 9]]))))"
    )
    command = [sys.executable, "-c", script, FOLDER / "array.model"]
    assert subprocess.check_output(command, text=True).strip() == "3"
