"""Print the table in docs/optimizers.md. It needs the hpbandster extra."""

import time
import zlib

import numpy as np
from scipy.stats import sem
from sklearn.datasets import make_blobs
from test_optimizers import best_costs, make, run

from automlclust import AutoClusterer
from automlclust.optimizers import OPTIMIZER_NAMES


def seconds(name, space, seed):
    started = time.process_time()
    run(make(name), space, seed=seed, objective=lambda config: zlib.crc32(repr(config).encode()))
    return time.process_time() - started


if __name__ == "__main__":
    space = AutoClusterer().search_space(make_blobs(7500, 10, random_state=0)[0])
    print(len(space), "hyperparameters")
    for name in *OPTIMIZER_NAMES, "gp":
        best = best_costs(name, range(20))
        overhead = np.median([seconds(name, space, seed) for seed in range(5)])
        print(f"| `{name}` | {np.mean(best):.2f} ± {sem(best):.2f} | {overhead:.3f} |")
