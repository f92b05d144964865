"""A run's metrics in the papers' tables. A cell reads `ours [low, high] (the paper's)`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from justirec.evaluation.published import AUTOMATIC, Published
from justirec.generators.names import GENERATORS

ABSENT = "-"
_NO_PENALTY = "†"
# Metric -> its heading and its decimals.
_COLUMNS = {
    "perplexity": ("Perplexity", 2),
    "bleu_1": ("BLEU-1", 2),
    "bleu_3": ("BLEU-3", 2),
    "bleu_4": ("BLEU-4", 2),
    "bleu_1_no_penalty": (f"BLEU-1{_NO_PENALTY}", 2),
    "bleu_4_no_penalty": (f"BLEU-4{_NO_PENALTY}", 2),
    "rouge_l": ("ROUGE-L", 3),
    "distinct_1": ("Distinct-1", 3),
    "distinct_2": ("Distinct-2", 3),
    "fmr": ("FMR", 3),
    "fcr": ("FCR", 3),
    "div": ("DIV", 3),
    "usr": ("USR", 3),
    "has_planned_aspect": ("Planned aspect", 3),
    "aspects_real": ("Real aspects", 3),
    "aspects_generated": ("Generated aspects", 3),
    "aspects_covered": ("Covered aspects", 3),
}


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def tables(metrics: dict[str, Any]) -> list[Table]:
    """From the content of `metrics.json`: for each paper its own tables, then one of the metrics that it lacks."""
    found = []
    for year, papers in AUTOMATIC.items():
        models = [name for name in GENERATORS if name in metrics["models"] and GENERATORS[name].paper == year]
        found += [_table(metrics, models, paper.metrics, caption(paper), paper) for paper in papers]
        others = [key for key in _COLUMNS if not any(key in paper.metrics for paper in papers)]
        found.append(_table(metrics, models, others, f"Metrics that the {year} paper lacks"))
    return [table for table in found if table.rows]


def markdown(metrics: dict[str, Any]) -> str:
    """Without the intervals, to fit a terminal."""
    return "\n\n".join(map(to_markdown, tables(metrics | {"intervals": {}})))


def to_markdown(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    lines = [table.header, ["-" * width for width in widths], *table.rows]
    return f"{table.title}\n\n" + "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def caption(paper: Published) -> str:
    return f"{paper.source} (in parentheses, the paper's figures on {' / '.join(paper.datasets)})"


def beside(ours: str, paper: Published, model: str, metric: str) -> str:
    figures = paper.figures(model, metric)
    return f"{ours} ({' / '.join(figures)})" if figures else ours


def _table(
    metrics: dict[str, Any], models: list[str], keys: Sequence[str], title: str, paper: Published | None = None
) -> Table:
    measured = metrics["models"]
    keys = [key for key in keys if any(key in measured[model] for model in models)]

    def cell(model: str, key: str) -> str:
        ours = _ours(measured[model].get(key), metrics.get("intervals", {}).get(model, {}).get(key), _COLUMNS[key][1])
        return beside(ours, paper, model, key) if paper else ours

    header = ["Model", *(_COLUMNS[key][0] for key in keys)]
    rows = [[model, *(cell(model, key) for key in keys)] for model in models if measured[model].keys() & keys]
    footnote = f"; {_NO_PENALTY} has no brevity penalty" if _NO_PENALTY in "".join(header) else ""
    return Table(title + footnote, header, rows)


def _ours(value: float | None, interval: Sequence[float] | None, decimals: int) -> str:
    if value is None:
        return ABSENT
    bounds = f" [{interval[0]:.{decimals}f}, {interval[1]:.{decimals}f}]" if interval else ""
    return f"{value:.{decimals}f}{bounds}"
