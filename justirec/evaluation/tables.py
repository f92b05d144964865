"""A run's metrics in the papers' tables. A cell reads `ours [low, high] (the paper's)`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from justirec.evaluation.published import AUTOMATIC, Published
from justirec.generators.names import GENERATORS

ABSENT = "-"
_NO_PENALTY = "†"


class Column(NamedTuple):
    heading: str
    decimals: int
    meaning: str


_MORE, _LESS = "Higher is better.", "Lower is better."
COLUMNS = {
    "perplexity": Column("Perplexity", 2, f"Among how many words the model hesitates on real text. {_LESS}"),
    **{
        f"bleu_{size}{ending}": Column(
            f"BLEU-{size}{mark}", 2, f"{shared} shared with what the user wrote{how}. {_MORE}"
        )
        for ending, mark, how in (("", "", ""), ("_no_penalty", _NO_PENALTY, ", however short the output"))
        for size, shared in ((1, "Words"), (3, "Runs of up to 3 words"), (4, "Runs of up to 4 words"))
    },
    "rouge_l": Column("ROUGE-L", 3, f"The longest sequence of words shared with what the user wrote. {_MORE}"),
    "distinct_1": Column("Distinct-1", 3, f"Different words, per 100 words of output. {_MORE}"),
    "distinct_2": Column("Distinct-2", 3, f"Different pairs of words, per 100 words of output. {_MORE}"),
    "fmr": Column("FMR", 3, f"How often an output names an aspect that the user named. {_MORE}"),
    "fcr": Column("FCR", 3, f"The share of all aspects that any output names. {_MORE}"),
    "div": Column("DIV", 3, f"The aspects that two outputs share, on average. {_LESS}"),
    "usr": Column("USR", 3, f"The share of outputs that are unlike any other. {_MORE}"),
    "has_planned_aspect": Column("Planned aspect", 3, f"How often an output names the aspect it was given. {_MORE}"),
    "aspects_real": Column("Real aspects", 3, "The coarse aspects of a real review: the figure to compare with."),
    "aspects_generated": Column("Generated aspects", 3, "Those of its output. Nearer the real figure is better."),
    "aspects_covered": Column("Covered aspects", 3, f"Those that both have. {_MORE}"),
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
        others = [key for key in COLUMNS if not any(key in paper.metrics for paper in papers)]
        found.append(_table(metrics, models, others, f"Metrics that the {year} paper lacks"))
    return [table for table in found if table.rows]


def markdown(metrics: dict[str, Any]) -> str:
    """Without the intervals, to fit a terminal."""
    return "\n\n".join(map(to_markdown, tables(metrics | {"intervals": {}})))


def to_markdown(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    lines = [table.header, ["-" * width for width in widths], *table.rows]
    return f"{table.title}\n\n" + "\n".join(
        f"| {' | '.join(map(str.ljust, line, widths, strict=True))} |" for line in lines
    )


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
        ours = _ours(
            measured[model].get(key), metrics.get("intervals", {}).get(model, {}).get(key), COLUMNS[key].decimals
        )
        return beside(ours, paper, model, key) if paper else ours

    header = ["Model", *(COLUMNS[key].heading for key in keys)]
    rows = [[model, *(cell(model, key) for key in keys)] for model in models if measured[model].keys() & keys]
    footnote = f"; {_NO_PENALTY} has no brevity penalty" if _NO_PENALTY in "".join(header) else ""
    return Table(title + footnote, header, rows)


def _ours(value: float | None, interval: Sequence[float] | None, decimals: int) -> str:
    if value is None:
        return ABSENT
    bounds = f" [{interval[0]:.{decimals}f}, {interval[1]:.{decimals}f}]" if interval else ""
    return f"{value:.{decimals}f}{bounds}"
