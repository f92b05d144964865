"""The report's second part: the stages' counts, and the generators against the papers."""

import math
import re
from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from justirec.evaluation.tables import COLUMNS, Table, tables
from justirec.nn.model_folder import ASPECT_WORDS, RECORD
from justirec.report import charts
from justirec.report.funnel import funnel
from justirec.report.markup import cards, section
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location

_BINS, _ASPECTS, _TOPIC_WORDS, _SAMPLES, _SHARDS_COUNTED = 50, 20, 10, 6, 64
_GIVEN = {"summary": "given summary", "target": "the user wrote"}
_UNCHECKED = (
    "<strong>Unchecked.</strong> Each model's own output for test examples. "
    "Nothing here was checked against the reviews, so it may be untrue of the item."
)


def researchers_sections(run: RunFolder) -> list[str]:
    """The generators have their part once they are evaluated, and while that is up to date."""
    sections = [
        section("From reviews to justifications", "How many rows each stage kept.", charts.bars(funnel(run))),
        _scores(run),
        _aspects(run),
        _topics(run),
    ]
    if run.stage("evaluate"):
        metrics = (run / "metrics.json").read_json()
        sections += [_learning(run, [*metrics["models"], "abae"]), _metrics(metrics)]
        sections.append(_samples(run, "Sample justifications", run / "outputs.parquet"))
        sections.append(_samples(run, "Sample reviews", run / "outputs-2018.parquet"))
    return sections


def _batches(file: Location, columns: list[str] | None = None, rows: int = 65_536) -> Iterator[pa.RecordBatch]:
    with file.open() as stream:
        yield from pq.ParquetFile(stream).iter_batches(rows, columns=columns)


def _scores(run: RunFolder) -> str:
    counts, files = np.zeros(_BINS, np.int64), (run / "scores").children()
    for file in files[:_SHARDS_COUNTED]:
        for batch in _batches(file, ["score"]):
            counts += np.histogram(batch["score"].to_numpy(), _BINS, (0, 1))[0]
    lead = "EDUs that passed the rules, by the classifier's score. Counts are on a log scale."
    lead += f" They are of the first {_SHARDS_COUNTED} shards." * (len(files) > _SHARDS_COUNTED)
    threshold = run.require("label")["settings"]["threshold"]
    return section("Scores", lead, charts.histogram(counts.tolist(), threshold) if counts.any() else "")


def _aspects(run: RunFolder) -> str:
    top = (run / "aspects.parquet").read_table(["aspect", "count"]).slice(0, _ASPECTS).to_pylist()
    body = charts.bars([(row["aspect"], row["count"], "") for row in top]) if top else ""
    return section("Top aspects", "Those that reviews judge most often come first. Bars count mentions.", body)


def _topics(run: RunFolder) -> str:
    file = run.model("abae") / ASPECT_WORDS
    topics = file.read_json() if file.exists() else []
    rows = (
        f"<dt>{number}</dt><dd>{escape(', '.join(words[:_TOPIC_WORDS]))}</dd>" for number, words in enumerate(topics)
    )
    body = f"<dl>{''.join(rows)}</dl>" if topics else ""
    return section("ABAE's aspects", "The top words of the aspects that the 2018 models attend to.", body)


def _learning(run: RunFolder, models: list[str]) -> str:
    curves = []
    for name in models:
        file = run.model(name) / RECORD
        record = file.read_json() if file.exists() else {"history": []}
        series = {"first": _losses(record, "train_loss"), "second": _losses(record, "loss")}
        if any(series.values()):
            best = record.get("best") or {}
            remark = f"<small>dev perplexity {best['perplexity']:.1f}</small>" if "perplexity" in best else ""
            chart = charts.curves(f"Loss of {name} by epoch", series, best.get("epoch"))
            curves.append(f"<h3>{escape(name)}{remark}</h3>{chart}")
    lead = (
        '<b class="first">Training</b> and <b class="second">dev</b> loss by epoch. '
        "The dashed line marks the epoch that was kept."
    )
    return section("Learning curves", lead, cards(curves, 18))


def _losses(record: dict[str, Any], key: str) -> dict[int, float]:
    return {row["epoch"]: row[key] for row in record["history"] if row.get(key) is not None and math.isfinite(row[key])}


def _metrics(metrics: dict[str, Any]) -> str:
    lead = (
        f"Test examples: {metrics['test_rows']:,}. BLEU and Distinct are percentages. "
        f"{'Square brackets hold intervals. ' if metrics.get('intervals') else ''}"
        'The <b class="second">papers\' figures</b> come from other data, and Distinct falls as a test set grows: '
        "compare the order of the models, not the sizes. No metric here measures truth."
    )
    used = [column for key, column in COLUMNS.items() if any(key in one for one in metrics["models"].values())]
    key = "".join(f"<dt>{column.heading}</dt><dd>{column.meaning}</dd>" for column in used)
    return section("Metrics", lead, f"{''.join(map(_table, tables(metrics)))}<h3>What they mean</h3><dl>{key}</dl>")


def _table(table: Table) -> str:
    head = "".join(f"<th>{escape(name)}</th>" for name in table.header)
    rows = "".join(
        f"<tr><th>{escape(model).replace(':', ':<wbr>')}</th>{''.join(map(_cell, cells))}</tr>"
        for model, *cells in table.rows
    )
    title = re.sub(r" (\(.*)", r" <small>\1</small>", escape(table.title))
    grid = f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"
    return f'<h3>{title}</h3><div class="scrolls" tabindex="0">{grid}</div>\n'


def _cell(text: str) -> str:
    """The interval and the paper's figures go under the value, which keeps a table narrow."""
    stacked = re.sub(r"\[.*\]", r"<small>\g<0></small>", escape(text))
    stacked = re.sub(r"\(.*\)", r'<small class="second">\g<0></small>', stacked)
    return f"<td>{stacked}</td>"


def _samples(run: RunFolder, heading: str, file: Location) -> str:
    head = next(_batches(file, rows=50 * _SAMPLES), None) if file.exists() else None
    by_item: dict[str, dict[str, Any]] = {}
    for row in head.to_pylist() if head else []:
        by_item.setdefault(row["item_id"], row)
    rows = list(by_item.values())[:_SAMPLES]
    titles = run.titles([row["item_id"] for row in rows])
    return section(heading, _UNCHECKED, cards([_sample(row, titles) for row in rows], 26))


def _sample(row: dict[str, Any], titles: dict[str, str]) -> str:
    title = titles.get(row["item_id"]) or row.get("title") or f"Item {row['item_id']}"
    lines = (
        f'<dt>{escape(_GIVEN.get(name, name))}</dt><dd dir="auto" class="{"given" if name in _GIVEN else "output"}">'
        f"{escape(text) if text else '<small>none</small>'}</dd>"
        for name, text in row.items()
        if name not in ("user_id", "item_id", "title")
    )
    return f'<h3 dir="auto">{escape(title)}</h3><dl>{"".join(lines)}</dl>'
