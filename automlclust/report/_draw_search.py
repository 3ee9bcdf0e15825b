"""Draw the record of the search: the score against k, and trial by trial."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter

from automlclust.report._style import ACCENT, BLUE, GREY, axes_or_new, finish, say_why_empty
from automlclust.result import ONE_CLUSTER, Clustering

_MOST_ON_LINEAR_AXIS = 20


def draw_scores(clustering: Clustering, ax: Axes | None = None) -> Axes:
    answer = clustering.answer
    scored = [pair for pair in clustering.findings.score_by_count if np.isfinite(pair[1])]
    if not scored:
        return say_why_empty(ax, "No clusterings were scored, so there is nothing to compare.")
    ax = axes_or_new(ax)
    counts, scores = np.transpose(scored)
    ax.plot(counts, scores, "o-", color=BLUE, ms=3.5, lw=1.2, label="Best found")
    ax.axvline(answer.n_clusters, color=ACCENT, ls=":", label=f"Chosen: {answer.n_clusters}")
    # The score of "no clusters" is a chance, which does not belong on this axis.
    if answer.config["algorithm"] != ONE_CLUSTER:
        _ring(ax, answer.n_clusters, answer.score)
    if counts[-1] > max(_MOST_ON_LINEAR_AXIS, 4 * counts[0]):
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
        ax.xaxis.set_minor_locator(NullLocator())
        ax.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    else:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.legend(loc="best", fontsize="small")
    return finish(ax, "Higher is better", "Number of clusters", f"Score ({_judge(clustering)})")


def draw_search(clustering: Clustering, ax: Axes | None = None) -> Axes:
    trials = clustering.findings.trials
    if not trials:
        return say_why_empty(ax, "No trials were needed.")
    ax = axes_or_new(ax)
    numbers, scores = np.arange(len(trials)), np.array([trial.score for trial in trials])
    scores[np.isinf(scores)] = np.nan
    ax.plot(numbers, scores, "o", color=GREY, ms=4, label="Trial")
    ax.step(numbers, np.fmax.accumulate(scores), where="post", color=BLUE, label="Best so far")
    if len(lost := numbers[np.isnan(scores)]):
        floor, along_axis = np.zeros(len(lost)), ax.get_xaxis_transform()
        ax.plot(lost, floor, "x", c=ACCENT, transform=along_axis, clip_on=False, label="No result")
    configs = [trial.config for trial in trials]
    if clustering.answer.config in configs:
        winner = configs.index(clustering.answer.config)
        _ring(ax, winner, scores[winner], "Gave the chosen clusters")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.legend(loc="best", fontsize="small")
    title = "Scores during the search, before the final ranking"
    return finish(ax, title, "Trial", f"Search score ({_judge(clustering)})")


def _ring(ax: Axes, x: float, y: float, label: str = "_chosen") -> None:
    ax.plot(x, y, "o", ms=11, mfc="none", mec=ACCENT, mew=2, label=label)


def _judge(clustering: Clustering) -> str:
    return "MetaIVM" if clustering.findings.cvi == "metaivm" else clustering.findings.cvi
