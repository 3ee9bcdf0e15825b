"""Measure one case, judge it against its target, and lay the cases out as a table."""

import os
import platform
import tracemalloc
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version

import joblib
import psutil


@dataclass(frozen=True)
class Result:
    """`most` and `least` bound the `figures` of those names."""

    case: str
    baseline: str
    figures: dict
    most: dict = field(default_factory=dict)
    least: dict = field(default_factory=dict)

    @property
    def target(self):
        bounds = [f"{name} ≤ {bound:g}" for name, bound in self.most.items()]
        return ", ".join(bounds + [f"{name} ≥ {bound:g}" for name, bound in self.least.items()])

    @property
    def verdict(self):
        if not self.target:
            return ""
        missed = [name for name, bound in self.most.items() if not self.figures[name] <= bound]
        missed += [name for name, bound in self.least.items() if not self.figures[name] >= bound]
        return f"**missed** ({', '.join(missed)})" if missed else "met"


def allocated_megabytes(run):
    """Return the peak of what Python and NumPy allocate during `run`, so without its input."""
    tracemalloc.start()
    try:
        run()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def child_megabytes(run):
    """Return the peak resident memory of all child processes together during `run`."""
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run)
        while wait([running], timeout=0.02).not_done:
            with suppress(psutil.NoSuchProcess):
                children = psutil.Process().children(recursive=True)
                peak = max(peak, sum(child.memory_info().rss for child in children))
        running.result()
    return peak / 1e6


def table(results):
    lines = [
        "| Case | Seconds | Baseline | Baseline seconds | Ratio | Target | Met | ARI | Peak MB |",
        "|---|--:|---|--:|--:|---|---|--:|--:|",
    ]
    for result in results:
        figures = result.figures
        cells = [
            result.case,
            f"{figures['seconds']:.3g}",
            result.baseline,
            f"{figures['baseline seconds']:.3g}",
            f"{figures['ratio']:.2f}",
            result.target,
            result.verdict,
            f"{figures['ARI']:.3f}" if "ARI" in figures else "",
            f"{figures['MB']:,.1f}",
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def machine():
    from cpuinfo import get_cpu_info

    libraries = [f"{name} {version(name)}" for name in ("automlclust", "numpy", "scikit-learn")]
    settings = [f"`{k}={v}`" for k, v in os.environ.items() if k.startswith(("OMP_", "OPENBLAS_"))]
    facts = [
        get_cpu_info().get("brand_raw", platform.machine()),
        f"{joblib.cpu_count()} cores",
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB",
        platform.system(),
        f"Python {platform.python_version()}",
    ]
    return ", ".join(facts + libraries + settings)
