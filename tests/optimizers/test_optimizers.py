import copy
import importlib.util
import pickle

import numpy as np
import pytest
from ConfigSpace import Configuration

from automlclust.optimizers import OPTIMIZER_NAMES, Bayes, Request, _hyperband, make_optimizer
from automlclust.search import build_space

SPACE = build_space(
    ["a", "b", "c"],
    {
        "good": {"k": (2, 200), "x": (0.0, 1.0)},
        "fair": {"k": (2, 200), "mode": ["u", "v"], "fixed": True},
        "poor": {"x": (0.01, 10.0), "y": (0.0, 1.0)},
        "broken": {},
    },
)
TINY = build_space(["a"], {"good": {"k": (2, 4), "x": 0.5}, "broken": {}})

needs_extra = pytest.mark.skipif(not importlib.util.find_spec("hpbandster"), reason="an extra")
OWN = [name for name in OPTIMIZER_NAMES if "hpbandster" not in name]
ALL = [name if name in OWN else pytest.param(name, marks=needs_extra) for name in OPTIMIZER_NAMES]


def cost(config):
    """The least cost is 0, for view "b" and "good" with k = 30 and x = 0.7."""
    off_view = 0.3 * (config["view"] != "b")
    match config["algorithm"]:
        case "good":
            return off_view + abs(np.log(config["good:k"] / 30)) / 2 + abs(config["good:x"] - 0.7)
        case "fair":
            return off_view + 0.8 + abs(np.log(config["fair:k"] / 30)) / 2
        case "poor":
            return off_view + 1.5 + config["poor:y"]


def run(optimizer, space=SPACE, budget=60, seed=0):
    optimizer.start(space, budget, seed)
    asked = []
    while len(asked) < budget and (batch := optimizer.ask()):
        for request in batch[: budget - len(asked)]:
            optimizer.tell(request, cost(request.config))
            asked.append((request.config, request.fidelity))
    return asked


@pytest.mark.parametrize("name", ALL)
def test_contract(name):
    def states():
        return pickle.dumps((np.random.get_state(), SPACE.random.get_state()))  # noqa: NPY002

    before, optimizer = states(), make_optimizer(name)
    asked = run(optimizer)
    assert len(asked) == 60
    for config, fidelity in asked:
        Configuration(SPACE, config).check_valid_configuration()
        assert {type(value) for value in config.values()} <= {str, int, float, bool}
        assert 0 < fidelity <= 1
    assert run(optimizer) == asked
    assert (run(optimizer, seed=1) == asked) == (name == "grid")
    assert states() == before


@pytest.mark.parametrize("name", OWN)
def test_a_small_space_is_used_up_without_repeats(name):
    asked = run(make_optimizer(name), TINY)
    assert len({repr(config) for config, _ in asked}) == 4
    assert len({repr(request) for request in asked}) == len(asked)


def test_grid_is_exhaustive_and_spreads_its_first_trials():
    asked = [config for config, _ in run(make_optimizer("grid"), budget=10**6)]
    assert len(asked) == len(set(map(repr, asked))) == 3 * (199 * 5 + 199 * 2 + 25 + 1)
    early = [config["good:k"] for config in asked[:100] if "good:k" in config]
    assert np.diff(sorted([2, *early, 200])).max() < 60


def test_hyperband_promotes_the_best_third():
    asked = run(make_optimizer("hyperband"), budget=13)
    assert [fidelity for _, fidelity in asked] == [1 / 9] * 9 + [1 / 3] * 3 + [1]
    first = sorted((config for config, _ in asked[:9]), key=lambda c: cost(c) or np.inf)
    assert [config for config, _ in asked[9:]] == first[:3] + first[:1]


@pytest.mark.parametrize(
    "optimizer", [make_optimizer("bayes"), make_optimizer("bohb"), Bayes("gp")]
)
def test_models_beat_random_search(optimizer):
    def mean_best(optimizer):
        runs = [run(copy.deepcopy(optimizer), seed=seed) for seed in range(10)]
        return np.mean([min(cost(config) or np.inf for config, _ in asked) for asked in runs])

    assert mean_best(optimizer) < 0.7 * mean_best(make_optimizer("random"))


def test_bohb_uses_its_model_from_the_second_bracket(monkeypatch):
    sizes, forest = [], _hyperband.forest

    def recording(space, seed, tried, costs, challengers):
        sizes.append(len(tried))
        return forest(space, seed, tried, costs, challengers)

    monkeypatch.setattr(_hyperband, "forest", recording)
    run(make_optimizer("bohb"))
    assert sizes[0] == 9
    assert len(sizes) >= 6


def test_told_results_replace_the_random_start():
    bayes = Bayes("gp")
    bayes.start(SPACE, 60, 0)
    told = [config for config, _ in run(make_optimizer("random"), budget=24)]
    for config in told:
        bayes.tell(Request(config), cost(config))
    asked = [request.config for request in bayes.ask()]
    assert len(asked) == 4
    assert asked[0]["algorithm"] == "good"
    assert not any(config in told for config in asked)
