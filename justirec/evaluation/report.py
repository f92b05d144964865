"""`report.html`: one page, with no script and nothing to fetch."""

import math
import re
from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from justirec.evaluation import charts
from justirec.evaluation.funnel import funnel
from justirec.evaluation.tables import Table, tables
from justirec.nn.model_folder import ASPECT_WORDS, RECORD
from justirec.store.run_folder import RunFolder
from justirec.store.storage import Location

_BINS, _ASPECTS, _TOPIC_WORDS, _SAMPLES = 50, 20, 10, 6
_GIVEN = {"summary": "given summary", "target": "the user wrote"}
_UNCHECKED = (
    "<strong>Unchecked.</strong> Each model's own output for test examples. "
    "Nothing here was checked against the reviews, so it may be untrue of the item."
)
_STYLE = """
:root { --paper: #fff; --ink: #1c2330; --muted: #5b6575; --rule: #e1e5eb; --card: #f5f7fa;
  --first: #2a6fd0; --second: #b4560a; --faint: #a9b3c2; }
@media (prefers-color-scheme: dark) { :root { --paper: #13161c; --ink: #e4e8ef; --muted: #9aa5b5; --rule: #2c323d;
  --card: #1b2028; --first: #6aa7f8; --second: #f0a35e; --faint: #596475; } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto 4rem; padding: 0 1rem;
  background: var(--paper); color: var(--ink); overflow-wrap: anywhere; }
h1 { margin: 0; } h2 { margin: 2.5rem 0 .25rem; padding-top: 1rem; border-top: 1px solid var(--rule); }
h3 { font-size: 1rem; margin: 0; } section > h3 { margin: 1.75rem 0 .25rem; }
p { margin: 0 0 1rem; } p, small, dt { color: var(--muted); } strong { color: var(--second); }
h3 small { display: block; font-weight: 400; }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, var(--least)), 1fr)); gap: 1rem; }
article { background: var(--card); border-radius: 8px; padding: .75rem 1rem; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .25rem 1rem; margin: .5rem 0 0; }
dt { font-size: 13px; line-height: 22px; } dd { margin: 0; } dd.given { font-style: italic; }
.scrolls { overflow-x: auto; }
table { border-collapse: collapse; min-width: min(100%, 34rem); white-space: nowrap;
  font-variant-numeric: tabular-nums; }
th, td { padding: .35rem 0 .35rem clamp(.6rem, 2.5vw, 1.5rem); text-align: right; vertical-align: top;
  border-bottom: 1px solid var(--rule); }
th:first-child { text-align: left; padding-inline: 0 .4rem; position: sticky; left: 0; background: var(--paper); }
tbody th { font-weight: 500; } td small { display: block; font-size: 12px; line-height: 1.3; }
td .second { color: var(--second); }
@media (max-width: 34rem) { table { font-size: 13px; } th { white-space: normal; overflow-wrap: normal; }
  .scrolls::after { content: "Wide tables scroll sideways."; position: sticky; left: 0; font-size: 12px;
    color: var(--muted); }
  article dl { display: block; } article dt { margin-top: .4rem; } }
"""


def report(run: RunFolder) -> str:
    metrics = (run / "metrics.json").read_json()
    sections = [
        _section("From reviews to justifications", "How many rows each stage kept.", charts.bars(funnel(run))),
        _scores(run),
        _aspects(run),
        _topics(run),
        _learning(run, [*metrics["models"], "abae"]),
        _metrics(metrics),
        _samples(run, "Sample justifications", run / "outputs.parquet"),
        _samples(run, "Sample reviews", run / "outputs-2018.parquet"),
    ]
    name = escape(run.root.name)
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{name}: justirec report</title><style>{_STYLE}{charts.STYLE}</style>\n"
        f"<h1>{name}</h1><p>justirec report</p>\n{''.join(sections)}</html>\n"
    )


def _section(heading: str, lead: str, body: str) -> str:
    return body and f"<section><h2>{heading}</h2><p>{lead}</p>\n{body}</section>\n"


def _cards(cards: list[str], least_rem: int) -> str:
    body = "".join(f"<article>{card}</article>\n" for card in cards)
    return body and f'<div class="cards" style="--least: {least_rem}rem">{body}</div>'


def _batches(file: Location, columns: list[str] | None = None, rows: int = 65_536) -> Iterator[pa.RecordBatch]:
    with file.open() as stream:
        yield from pq.ParquetFile(stream).iter_batches(rows, columns=columns)


def _scores(run: RunFolder) -> str:
    counts = np.zeros(_BINS, np.int64)
    for file in (run / "scores").children():
        for batch in _batches(file, ["score"]):
            counts += np.histogram(batch["score"].to_numpy(), _BINS, (0, 1))[0]
    lead = "EDUs that passed the rules, by the classifier's score. Counts are on a log scale."
    threshold = run.require("label")["settings"]["threshold"]
    return _section("Scores", lead, charts.histogram(counts.tolist(), threshold) if counts.any() else "")


def _aspects(run: RunFolder) -> str:
    top = (run / "aspects.parquet").read_table(["aspect", "count"]).slice(0, _ASPECTS).to_pylist()
    body = charts.bars([(row["aspect"], row["count"], "") for row in top]) if top else ""
    return _section("Top aspects", "Those that reviews judge most often come first. Bars count mentions.", body)


def _topics(run: RunFolder) -> str:
    file = run.model("abae") / ASPECT_WORDS
    topics = file.read_json() if file.exists() else []
    rows = (
        f"<dt>{number}</dt><dd>{escape(', '.join(words[:_TOPIC_WORDS]))}</dd>" for number, words in enumerate(topics)
    )
    body = f"<dl>{''.join(rows)}</dl>" if topics else ""
    return _section("ABAE's aspects", "The top words of the aspects that the 2018 models attend to.", body)


def _learning(run: RunFolder, models: list[str]) -> str:
    cards = []
    for name in models:
        file = run.model(name) / RECORD
        record = file.read_json() if file.exists() else {"history": []}
        series = {"first": _losses(record, "train_loss"), "second": _losses(record, "loss")}
        if any(series.values()):
            best = record.get("best") or {}
            remark = f"<small>dev perplexity {best['perplexity']:.1f}</small>" if "perplexity" in best else ""
            chart = charts.curves(f"Loss of {name} by epoch", series, best.get("epoch"))
            cards.append(f"<h3>{escape(name)}{remark}</h3>{chart}")
    lead = (
        '<b class="first">Training</b> and <b class="second">dev</b> loss by epoch. '
        "The dashed line marks the epoch that was kept."
    )
    return _section("Learning curves", lead, _cards(cards, 18))


def _losses(record: dict[str, Any], key: str) -> dict[int, float]:
    return {row["epoch"]: row[key] for row in record["history"] if row.get(key) is not None and math.isfinite(row[key])}


def _metrics(metrics: dict[str, Any]) -> str:
    lead = (
        f"Test examples: {metrics['test_rows']:,}. BLEU and Distinct are percentages. "
        f"{'Square brackets hold intervals. ' if metrics.get('intervals') else ''}"
        'The <b class="second">papers\' figures</b> come from other data, and Distinct falls as a test set grows: '
        "compare the order of the models, not the sizes. No metric here measures truth."
    )
    return _section("Metrics", lead, "".join(map(_table, tables(metrics))))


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
    return _section(heading, _UNCHECKED, _cards([_sample(row, titles) for row in rows], 26))


def _sample(row: dict[str, Any], titles: dict[str, str]) -> str:
    title = titles.get(row["item_id"]) or row.get("title") or f"Item {row['item_id']}"
    lines = (
        f'<dt>{escape(_GIVEN.get(name, name))}</dt><dd dir="auto" class="{"given" if name in _GIVEN else "output"}">'
        f"{escape(text) if text else '<small>none</small>'}</dd>"
        for name, text in row.items()
        if name not in ("user_id", "item_id", "title")
    )
    return f'<h3 dir="auto">{escape(title)}</h3><dl>{"".join(lines)}</dl>'
