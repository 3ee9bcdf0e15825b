"""A damaged model file is refused, unless the damage touched nothing that matters."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_moons

import automlclust

X, _ = make_moons(120, noise=0.05, random_state=0)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("damaged") / "model"
    model = automlclust.AutoClusterer(3).fit(X)
    model.save(path)
    return model, path, path.read_bytes()


@settings(max_examples=200, deadline=None, derandomize=True)
@given(seed=st.integers(0, 2**32), lost=st.integers(0, 64), added=st.binary(max_size=8))
def test_bytes_lost_added_or_changed_never_give_other_answers(saved, seed, lost, added):
    model, path, content = saved
    at = np.random.default_rng(seed).integers(len(content))
    path.write_bytes(content[:at] + added + content[at + lost :])
    try:
        outcome = automlclust.load(path)
    except ValueError as error:
        outcome = str(error)
    if isinstance(outcome, str):
        assert "damaged" in outcome or "not an automlclust model" in outcome
    else:
        assert np.array_equal(outcome.predict_proba(X), model.predict_proba(X))
