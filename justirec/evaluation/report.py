"""`report.html`: one page, with nothing to fetch."""

from collections.abc import Iterable, Sequence
from html import escape

import pyarrow as pa

from justirec.evaluation.funnel import funnel
from justirec.run_folder import RunFolder

_SHOWN = 20
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; }
th, td { text-align: left; padding: .3rem 1.5rem .3rem 0; border-bottom: 1px solid #8884; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
"""


def report(run: RunFolder, metrics: dict[str, dict[str, float]], outputs: pa.Table) -> str:
    """`outputs` has the test rows' `target` and a column for each model."""
    names = list(next(iter(metrics.values())))
    aspects = (run / "aspects.parquet").read_table(["aspect", "count"]).slice(0, _SHOWN)
    samples = outputs.select(["target", *metrics]).slice(0, _SHOWN)
    sections = {
        "From reviews to examples": _table(["Stage", "Rows", ""], funnel(run)),
        "Test metrics (%)": _table(["Model", *names], ([model, *values.values()] for model, values in metrics.items())),
        "Test outputs, not checked against reviews": _table(
            samples.column_names, (row.values() for row in samples.to_pylist())
        ),
        "Commonest aspects": _table(["Aspect", "Count"], (row.values() for row in aspects.to_pylist())),
    }
    body = "".join(f"<h2>{heading}</h2>\n{table}\n" for heading, table in sections.items())
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">\n'
        f"<title>justirec report</title><style>{_STYLE}</style>\n<h1>{escape(run.root.name)}</h1>\n{body}</html>\n"
    )


def _table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    head = "".join(f"<th>{escape(name)}</th>" for name in header)
    return f"<table><tr>{head}</tr>{''.join('<tr>' + ''.join(map(_cell, row)) + '</tr>' for row in rows)}</table>"


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return f'<td class="number">{value:,.{2 if isinstance(value, float) else 0}f}</td>'
    return f"<td>{escape(str(value))}</td>"
