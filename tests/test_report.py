import re
from html.parser import HTMLParser

import pyarrow as pa
import pytest

from justirec import Run
from justirec.evaluation import published
from justirec.evaluation.tables import markdown, tables
from justirec.generators.names import GENERATORS
from justirec.report.writing import write_report
from justirec.store.run_folder import RunFolder

MARKUP = '<img src=x onerror="go()"> & </dd>'
METRICS = {
    "test_rows": 2,
    "models": {
        "ref2seq:tip": {"bleu_3": 0.5},
        "ref2seq": {"bleu_3": 3.114, "distinct_2": 0.8389, "usr": 0.25},
        "gru-lm": {"perplexity": 40.0, "bleu_4_no_penalty": 1.0, "rouge_l": 0.2, "bleu_4": 0.7},
        "expansionnet": {"perplexity": 30.0, "aspects_covered": 1.0},
    },
    "intervals": {"ref2seq": {"bleu_3": [2.9, 3.4]}},
}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(dict(attributes))

    def handle_data(self, text):
        self.texts.append(text)


def report(run):
    write_report(run)
    return (run / "report.html").read_bytes().decode()


def test_it_opens_with_what_shoppers_get(here):
    said = [(MARKUP, "The beds are comfortable."), (MARKUP, "The wifi is slow."), ("dive", "The soup is cold.")]
    rows = [
        {"item_id": item, "user_id": f"u{n}", "time": "2024-05-06", "text": text} for n in (1, 2) for item, text in said
    ]
    here.label(rows[:3])
    here.add(rows[3:])
    page = Page(html := report(RunFolder.open(here.path, needs="label")))
    assert re.findall("<h2>(.*?)</h2>", html)[:5] == [
        "Which items have an answer",
        "What shoppers see",
        "What the answers are like",
        "The commonest complaints",
        "The last change",
    ]
    assert {
        f"Item {MARKUP}",
        "The beds are comfortable.",
        "mostly criticised",
        "The wifi is slow.",
        "reviews added",
    } <= set(page.texts)
    assert "2024-05-06 or later" in html
    Run(here.path).block(phrase="beds")
    assert "comfortable" not in (here.path / "report.html").read_text()


@pytest.fixture
def run(tmp_path):
    """The least that a report needs."""
    run = RunFolder.to_write(tmp_path / "<b>run")
    counts = {"reviews": 1200, "edus": 9, "scored": 5, "justifications": 2, "aspects": 1, "mentions": 3}
    run.finish("label", "digest", settings={"threshold": 0.41}, counts=counts)
    run.finish("evaluate", "digest", "label")
    (run / "aspects.parquet").write_table(pa.table({"aspect": [MARKUP], "count": [3]}))
    (run / "metrics.json").write_json({"test_rows": 2, "models": {"ref2seq": {"bleu_3": 1.0}}})
    return run


def test_a_report_leaves_out_what_the_run_lacks(run):
    html = report(run)
    assert re.findall("<h2>(.*?)</h2>", html) == ["From reviews to justifications", "Top aspects", "Metrics"]
    assert "1,200" in html


def test_users_text_stays_text_and_nothing_is_fetched(run):
    (run / "metrics.json").write_json(METRICS)
    run.shard("items", "0").write_table(pa.table({"item_id": ["a", "b"], "title": [MARKUP, None]}))
    rows = {"user_id": ["u"] * 3, "item_id": ["a", "a", MARKUP], "target": [MARKUP, "same item", "fine"]}
    (run / "outputs.parquet").write_table(pa.table(rows | {"ref2seq": [MARKUP, "", None]}))
    review = {"summary": [MARKUP], "title": ["A pan"], "target": ["fine"], "expansionnet": [MARKUP]}
    (run / "outputs-2018.parquet").write_table(pa.table({"user_id": ["u"], "item_id": ["c"]} | review))
    (run.model("abae") / "aspects.json").write_json([[MARKUP]])
    html = report(run)
    page = Page(html)
    assert page.texts.count(MARKUP) == 7
    assert page.texts.count("Unchecked.") == 2
    assert {"<b>run", "A pan", f"Item {MARKUP}", "[2.90, 3.40]", "(4.380 / 8.780)"} <= set(page.texts)
    assert "same item" not in html
    assert not page.tags & {"script", "img", "link"}
    assert not page.attributes & {"src", "href", "onerror"}
    assert "url(" not in html


def test_the_histogram_counts_every_shard_and_splits_at_the_threshold(run):
    for shard, scores in enumerate([[0.0, 0.405], [], [0.415, 1.0, 0.01]]):
        run.shard("scores", str(shard)).write_table(pa.table({"score": pa.array(scores, pa.float32())}))
    html = report(run)
    assert re.findall(r'<rect class="(\w+)" x="([\d.]+)%.*?: (\d+)</title>', html) == [
        ("faint", "0.00", "2"),
        ("faint", "40.00", "2"),
        ("first", "41.00", "2"),
        ("first", "98.00", "1"),
    ]
    assert "threshold 0.41" in html


@pytest.mark.parametrize(
    ("history", "points"),
    [
        ([{"epoch": 1, "train_loss": 3.0, "loss": 3.0}], 2),
        ([{"epoch": 1, "train_loss": 9.0}, {"epoch": 2, "train_loss": 0.1, "loss": float("nan")}], 2),
        ([], 0),
    ],
)
def test_learning_curves_stay_inside_their_chart(run, history, points):
    (run.model("ref2seq") / "training.json").write_json({"history": history, "best": {"epoch": 1}})
    places = re.findall(r'cx="(.*?)%" cy="(.*?)%"', report(run))
    assert len(places) == points
    assert all(0 <= float(share) <= 100 for place in places for share in place)


def test_tables_put_the_papers_figures_beside_ours():
    (_, header, rows), others_2019, table_3, table_4, others_2018 = tables(METRICS)
    assert header == ["Model", "BLEU-3", "Distinct-2"]
    assert rows == [
        ["ref2seq", "3.11 [2.90, 3.40] (4.380 / 8.780)", "0.839 (1.163 / 1.240)"],
        ["ref2seq:tip", "0.50", "-"],
    ]
    assert others_2019[1:] == (["Model", "USR"], [["ref2seq", "0.250"]])
    assert table_3.rows == [
        ["gru-lm", "40.00 (35.35)", "1.00 (1.20)", "0.200"],
        ["expansionnet", "30.00 (31.7)", "- (2.63)", "- (0.408)"],
    ]
    assert "no brevity penalty" in table_3.title
    assert table_4.rows == [["expansionnet", "1.000 (0.931)"]]
    assert others_2018.rows == [["gru-lm", "0.70"]]


def test_markdown_is_aligned_and_has_no_intervals():
    assert markdown(METRICS).split("\n\n")[1].splitlines() == [
        "| Model       | BLEU-3               | Distinct-2            |",
        "| ----------- | -------------------- | --------------------- |",
        "| ref2seq     | 3.11 (4.380 / 8.780) | 0.839 (1.163 / 1.240) |",
        "| ref2seq:tip | 0.50                 | -                     |",
    ]


def test_published_rows_are_whole_and_name_real_generators():
    for paper in [published.HUMAN_2019, *published.AUTOMATIC[2019], *published.AUTOMATIC[2018]]:
        assert paper.rows.keys() <= GENERATORS.keys()
        assert {len(row.split()) for row in paper.rows.values()} == {len(paper.datasets) * len(paper.metrics)}
