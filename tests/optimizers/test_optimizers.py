import importlib.util
import logging
import os
import pickle
import socket
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from ConfigSpace import Configuration, ConfigurationSpace, Constant
from hypothesis import given, settings
from hypothesis import strategies as st

from automlclust.optimizers import OPTIMIZER_NAMES, Bayes, Optimizer, Request, make_optimizer
from automlclust.optimizers._hyperband import Hyperband
from automlclust.optimizers._surrogates import forest
from automlclust.search import build_space

SPACE = build_space(
    ["a", "b", "c"],
    {
        "good": {"k": (2, 200), "x": (0.0, 1.0)},
        "fair": {"k": (2, 200), "mode": ["u", 3, None], "fixed": True},
        "poor": {"x": (0.01, 10.0), "y": (0.0, 1.0), "on": [True, False]},
        "broken": {},
    },
)
TINY = build_space(["a"], {"good": {"k": (2, 4), "x": 0.5}, "broken": {}})

needs_extra = pytest.mark.skipif(not importlib.util.find_spec("hpbandster"), reason="an extra")
OWN = [name for name in OPTIMIZER_NAMES if "hpbandster" not in name] + ["gp"]
ALL = OWN + [pytest.param(name, marks=needs_extra) for name in OPTIMIZER_NAMES if name not in OWN]


def make(name):
    return Bayes(surrogate="gp") if name == "gp" else make_optimizer(name)


def cost(config):
    """The least cost is 0, for view "b" and "good" with k = 30 and x = 0.7. "broken" fails."""
    off_view = 0.3 * (config["view"] != "b")
    match config["algorithm"]:
        case "good":
            return off_view + abs(np.log(config["good:k"] / 30)) / 2 + abs(config["good:x"] - 0.7)
        case "fair":
            return off_view + 0.8 + abs(np.log(config["fair:k"] / 30)) / 2
        case "poor":
            return off_view + 1.5 + config["poor:y"]


def cost_or_worst(config):
    return np.inf if config["algorithm"] == "broken" else cost(config)


def run(optimizer, space=SPACE, budget=60, seed=0, objective=cost):
    optimizer.start(space, budget, seed)
    asked = []
    while len(asked) < budget and (batch := optimizer.ask()):
        for request in batch[: budget - len(asked)]:
            optimizer.tell(request, objective(request.config))
            asked.append((request.config, request.fidelity))
    return asked


def configs_of(asked):
    return [config for config, _ in asked]


def count_distinct(asked):
    return len({repr((sorted(config.items()), fidelity)) for config, fidelity in asked})


def best_costs(name, seeds=range(8)):
    """Count only the trials on all rows, so that a lucky trial on a sample earns nothing."""
    runs = [run(make(name), seed=seed) for seed in seeds]
    return [min(cost_or_worst(c) for c, share in asked if share == 1) for asked in runs]


# The contract


@pytest.mark.parametrize("name", ALL)
def test_requests_are_valid_new_and_repeatable(name):
    optimizer = make(name)
    asked = run(optimizer)
    assert isinstance(optimizer, Optimizer)
    assert len(asked) == count_distinct(asked) == 60
    for config, fidelity in asked:
        Configuration(SPACE, config).check_valid_configuration()
        assert {type(value) for value in config.values()} <= {str, int, float, bool, type(None)}
        assert fidelity in (1 / 9, 1 / 3, 1)
    assert run(optimizer) == asked
    assert (run(optimizer, seed=1)[:8] == asked[:8]) == (name == "grid")


@pytest.mark.parametrize("name", ALL)
def test_there_are_no_side_effects(name, tmp_path, monkeypatch, caplog, capfd):
    def states():
        return pickle.dumps((np.random.get_state(), SPACE.random.get_state()))  # noqa: NPY002

    before, optimizer = states(), make(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(socket.socket, "__init__", lambda *_, **__: pytest.fail("a socket"))
    with caplog.at_level(logging.INFO):
        run(optimizer, budget=30)
    assert states() == before
    assert not list(tmp_path.iterdir())
    assert not caplog.records
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", ALL)
def test_a_small_space_is_used_up_without_repeats(name):
    asked = run(make(name), TINY)
    assert len({repr(sorted(config.items())) for config in configs_of(asked)}) == 4
    assert count_distinct(asked) == len(asked) <= 12


@pytest.mark.parametrize("name", ALL)
def test_a_space_of_constants_ends_with_its_one_configuration_on_all_rows(name):
    space = ConfigurationSpace()
    space.add(Constant("view", "a"), Constant("algorithm", "only"))
    asked = run(make(name), space, objective=lambda config: 1.0)
    assert asked[-1] == ({"view": "a", "algorithm": "only"}, 1)
    assert count_distinct(asked) == len(asked)


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize("result", [None, np.nan, 0.0])
def test_the_search_goes_on_when_costs_say_nothing(name, result):
    assert count_distinct(run(make(name), budget=24, objective=lambda config: result)) == 24


@pytest.mark.parametrize("name", ALL)
def test_only_the_order_of_costs_matters(name):
    def stretched(config):
        return None if (value := cost(config)) is None else -1e12 * np.exp(-9 * value)

    assert run(make(name), budget=24, objective=stretched) == run(make(name), budget=24)


def test_results_ignore_the_hash_seed_and_heavy_imports_wait():
    script = """
import sys
from ConfigSpace import ConfigurationSpace
from automlclust.optimizers import Bayes, make_optimizer

space = ConfigurationSpace({"view": ["a", "b", "c"], "k": (2, 200), "x": (0.0, 1.0)})
for optimizer in Bayes("gp"), make_optimizer("random"), make_optimizer("grid"):
    optimizer.start(space, 16, 0)
    for _ in range(4):
        for request in optimizer.ask():
            optimizer.tell(request, request.config["x"])
            print(request)
assert not {"smac", "hpbandster"} & set(sys.modules)
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second != b""


def test_unknown_names_list_the_known_ones():
    with pytest.raises(ValueError, match=", ".join(OPTIMIZER_NAMES)):
        make_optimizer("annealing")
    with pytest.raises(ValueError, match="forest, gp"):
        Bayes("tree")


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "hpbandster.optimizers", None)
    with pytest.raises(ImportError, match=r"pip install .*\[hpbandster\]"):
        make_optimizer("hpbandster-bohb")


# Random and grid


def test_random_finds_the_rarest_values_before_it_ends():
    space = build_space(["a"], {"only": {"k": (1, 150)}})
    asked = run(make("random"), space, budget=999, objective=len)
    assert sorted(config["only:k"] for config in configs_of(asked)) == list(range(1, 151))


@settings(max_examples=15, derandomize=True, database=None, deadline=None)
@given(low=st.integers(-3, 9), width=st.integers(0, 750))
def test_grid_visits_every_integer_once(low, width):
    space = build_space(["a"], {"only": {"k": (low, low + width)}})
    asked = run(make("grid"), space, budget=999, objective=len)
    assert sorted(c["only:k"] for c in configs_of(asked)) == list(range(low, low + width + 1))


def test_grid_is_exhaustive():
    asked = run(make("grid"), budget=10**6)
    assert len(asked) == count_distinct(asked) == 3 * (199 * 5 + 199 * 3 + 5 * 5 * 2 + 1)


def test_grid_takes_turns_over_the_roots():
    configs = configs_of(run(make("grid"), budget=12))
    assert len({config["algorithm"] for config in configs[:4]}) == 4
    assert len({(config["view"], config["algorithm"]) for config in configs}) == 12


def test_grid_goes_from_coarse_to_fine_on_a_log_scale_without_listing_itself():
    space = build_space(["a"], {"only": {"k": (2, 10**5)}})
    counts = [c["only:k"] for c in configs_of(run(make("grid"), space, 17, objective=len))]
    for n in 5, 9, 17:
        np.testing.assert_allclose(sorted(counts[:n]), np.geomspace(2, 10**5, n), rtol=0.3)
    vast = build_space(["a"], {"only": dict.fromkeys("abcdefghijklmnop", (2, 750))})
    assert count_distinct(run(make("grid"), vast, objective=len)) == 60


# Hyperband


@pytest.mark.parametrize(
    "name", ["hyperband", pytest.param("hpbandster-hyperband", marks=needs_extra)]
)
def test_hyperband_promotes_the_best_third(name):
    space = build_space(["a", "b"], {"good": {"k": (2, 200), "x": (0.0, 1.0)}})
    asked = run(make(name), space, budget=13)
    assert [fidelity for _, fidelity in asked] == [1 / 9] * 9 + [1 / 3] * 3 + [1]
    ranked = sorted(configs_of(asked[:9]), key=cost)
    assert sorted(configs_of(asked[9:12]), key=cost) == ranked[:3]
    assert asked[12][0] == ranked[0]


def test_hyperband_ends_on_all_rows_whatever_the_budget():
    assert {run(make("hyperband"), budget=budget)[-1][1] for budget in range(1, 45)} == {1}


def test_hyperband_gives_all_of_a_small_space_a_trial_on_all_rows():
    assert Counter(fidelity for _, fidelity in run(make("hyperband"), TINY))[1] == 4


# Models


@pytest.mark.parametrize("name", ["bayes", "bohb", "evolution", "gp"])
def test_learning_beats_random_search(name):
    assert np.mean(best_costs(name)) < 0.7 * np.mean(best_costs("random"))


def test_bohb_follows_its_model_from_the_second_bracket():
    def contrary(*arguments):
        return -forest(*arguments)

    asked, misled = run(make("bohb")), run(Hyperband(contrary))
    assert asked[:13] == misled[:13]
    assert asked[13] != misled[13]
    good, bad = (np.median([cost_or_worst(c) for c, _ in a[13:]]) for a in (asked, misled))
    assert good < bad / 2


@pytest.mark.parametrize("surrogate", ["forest", "gp"])
def test_told_results_replace_the_random_start(surrogate):
    told, batches = configs_of(run(make("random"), budget=24, seed=1)), []
    for objective in cost, lambda config: -cost_or_worst(config):
        bayes = Bayes(surrogate)
        bayes.start(SPACE, 60, 0)
        for config in told:
            bayes.tell(Request(config), objective(config))
        batches.append([request.config for request in bayes.ask()])
    assert len(batches[0]) == 4
    assert batches[0][0]["algorithm"] == "good"
    assert batches[1][0]["algorithm"] != "good"


def test_told_configurations_are_not_asked_for():
    bayes, told = Bayes("gp"), configs_of(run(make("grid"), TINY))
    bayes.start(TINY, 60, 0)
    for config in told[1:]:
        bayes.tell(Request(config), cost(config))
    assert [request.config for request in bayes.ask()] == told[:1]
