"""The description of a clustering, and its forms for a terminal, a notebook and pandas."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from automlclust.explain._parts import Cluster
from automlclust.explain._words import counted, percent, printable

_WIDTH = 100
# With more clusters than this, each gets a brief entry.
_MOST_IN_FULL = 12
_LONGEST_TEXT = 60


@dataclass(frozen=True, eq=False, repr=False)
class Description:
    """What `AutoClusterer.describe` returns. Its text is plain, and not escaped.

    Attributes
    ----------
    finding
        The result in one line.
    confidence
        The estimator's `confidence_`.
    clusters
        By label, so that ``clusters[i]`` is cluster i. Outliers, if there are any, come last.
    left_out
        The reason for each column that took no part.
    steps
        What was done to the data, as sentences.
    n_rows, n_described
        The rows of the input, and those behind the features, the rules and the typical rows.
    """

    finding: str
    confidence: float | None
    clusters: tuple[Cluster, ...]
    left_out: Mapping[Any, str]
    steps: tuple[str, ...]
    n_rows: int
    n_described: int

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences that help to read the rest: the confidence, any sample, and the notation."""
        notes = []
        if self.confidence is not None:
            notes.append(f"Confidence: {self.confidence:.2f} on a scale from 0 to 1.")
        if self.n_described < self.n_rows:
            notes.append(
                f"Sizes are exact. The other figures are estimated from a sample of "
                f"{counted(self.n_described, 'row')}."
            )
        if any(f.kind in ("number", "date") for c in self.clusters for f in c.features):
            notes.append("Values are medians, with the range of the middle half in brackets.")
        return tuple(notes)

    def to_frame(self) -> pd.DataFrame:
        """Return one row per cluster, indexed by label."""
        rows = {
            c.label: {
                "size": c.size,
                "share": c.share,
                "features": "; ".join(map(str, c.features)),
                "rule": str(c.rule or ""),
                "precision": c.rule.precision if c.rule else np.nan,
                "recall": c.rule.recall if c.rule else np.nan,
                "typical_rows": c.typical.index.tolist(),
            }
            for c in self.clusters
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("cluster")

    def __repr__(self) -> str:
        lines = [_wrapped(text) for text in (self.finding, *self.notes)]
        is_brief = len(self.clusters) > _MOST_IN_FULL
        for cluster in self.clusters:
            head = f"{cluster.name}: {counted(cluster.size, 'row')} ({percent(cluster.share)})"
            rule = [f"Rule: {cluster.rule} ({cluster.rule.quality})"] if cluster.rule else []
            details = [*rule, *map(str, cluster.features), *_typical(cluster)]
            if is_brief:
                # Columns without names, as in an embedding, tell less than rows to look up.
                is_unnamed = cluster.typical.columns.inferred_type == "integer"
                lines.append(
                    _wrapped(". ".join([head, *(details[-1:] if is_unnamed else details[:1])]))
                )
            else:
                lines += ["", head, *(_wrapped(text, "  ") for text in details)]
        if is_brief:
            lines.append("See to_frame() or clusters for more on each.")
        lines += ["", "What was done:", *(_wrapped(step, "  - ") for step in self.steps)]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        rows = [_html_row("th", ["Cluster"], ["Rows"], ["Rule"], ["Sets it apart"], ["Examples"])]
        rows += [
            _html_row(
                "td",
                [c.name],
                [f"{c.size:,} ({percent(c.share)})"],
                [str(c.rule), c.rule.quality] if c.rule else [],
                [*map(str, c.features)],
                _typical(c),
            )
            for c in self.clusters
        ]
        steps = "".join(f"<li>{_html(step)}</li>" for step in self.steps)
        # The classes keep a notebook from reading text between dollar signs as a formula.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><b>{_html(self.finding)}</b> {_html(' '.join(self.notes))}</p>"
            f"<table>{''.join(rows)}</table>"
            f"<details><summary>What was done</summary><ul>{steps}</ul></details></div>"
        )


def _typical(cluster: Cluster) -> list[str]:
    rows = cluster.typical
    if not len(rows):
        return []
    shown = [str(position) for position in rows.index]
    if rows.shape[1] == 1 and pd.api.types.is_string_dtype(rows.dtypes.iloc[0]):
        texts = [
            t if len(t) <= _LONGEST_TEXT else t[:_LONGEST_TEXT] + "..." for t in rows.iloc[:, 0]
        ]
        shown = [f'{position} "{text}"' for position, text in zip(shown, texts, strict=True)]
    return [f"Typical rows: {', '.join(shown)}"]


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        printable(text),
        _WIDTH,
        initial_indent=indent,
        subsequent_indent="    ",
        break_on_hyphens=False,
    )


def _html(text: str) -> str:
    # An element of its own keeps a dollar sign from pairing up, where the classes are ignored.
    return escape(printable(text)).replace("$", "<span>$</span>")


def _html_row(tag: str, *cells: list[str]) -> str:
    style = "text-align:left;vertical-align:top;overflow-wrap:break-word;max-width:32em"
    texts = ("<br>".join(map(_html, lines)) for lines in cells)
    return "<tr>" + "".join(f'<{tag} style="{style}">{text}</{tag}>' for text in texts) + "</tr>"
