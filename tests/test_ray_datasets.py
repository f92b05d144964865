"""Reviews that are a Ray Dataset: labelled as one of its stages, or into a run."""

from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pytest

from justirec import JustirecError, Run, label_dataset
from justirec.config import Workers
from justirec.labelling.passes import InPlace
from justirec.workflow.session import Session


@pytest.fixture(scope="module")
def table(demo_reviews):
    """As a warehouse has it: its own names and types, and a row with no text."""
    rows = [
        {
            "review_id": row["review_id"],
            "customer_id": row["user_id"],
            "sku": row["business_id"],
            "rating": Decimal(10 - number % 5),
            "created_at": datetime(2024, 1, 1 + number % 28),
            "Opinion": f"<p>{row['text']}</p>" if number else None,
            "photo": b"\xff\xd8",
        }
        for number, row in enumerate(demo_reviews[:60])
    ]
    return pa.Table.from_pylist(rows)


@pytest.fixture(scope="module")
def from_file(table, new_run):
    import pyarrow.parquet as pq

    run = new_run()
    pq.write_table(table, file := run.path.with_name("reviews.parquet"))
    run.label(file, columns={"text": "Opinion"})
    return run


def dataset(table):
    """With a stage of the caller's own ahead of ours, which needs a whole CPU."""
    import ray.data

    halves = ray.data.from_blocks([table[: len(table) // 2], table[len(table) // 2 :]])
    return halves.map_batches(lambda rows: rows, batch_format="pyarrow", batch_size=None, num_cpus=1)


def same(rows, others):
    return sorted(map(repr, rows)) == sorted(map(repr, others)) and len(rows) > 20


def test_the_stage_gives_the_rows_of_a_run(cli, table, from_file):
    labelled = label_dataset(dataset(table), column={"text": "Opinion"})
    tables = labelled.iter_batches(batch_format="pyarrow", batch_size=None)
    assert same([row for part in tables for row in part.to_pylist()], from_file.rows("justifications"))


def test_its_other_outputs_and_its_gpus(cli, table, from_file, monkeypatch):
    import ray.data

    reviews, asked = ray.data.from_blocks([table]), {}
    monkeypatch.setattr(ray.data.Dataset, "map_batches", lambda _, work, **options: asked.update(options, work=work))
    for output in ("reviews", "rejects"):
        label_dataset(reviews, output, column={"text": "Opinion"})
        assert asked["work"](table).to_pylist() == [
            {name: row[name] for name in row if name not in ("file", "line")} for row in from_file.rows(output)
        ]
    monkeypatch.setattr("justirec.cluster.resources.model_workers", lambda *_, **__: Workers(count=4, cpus=0, gpus=0.5))
    label_dataset(reviews, "opinions", device="gpu", workers=4, column={"text": "Opinion"})
    assert (asked["num_gpus"], asked["num_cpus"], asked["compute"].max_size) == (0.5, 0, 4)
    actor = asked["work"](*asked["fn_constructor_args"])
    assert same(actor(table).to_pylist(), from_file.rows("mentions"))
    assert len(actor(table[:1])) == 0


def test_a_run_is_labelled_and_added_to_from_datasets(cli, table, from_file, new_run, monkeypatch):
    monkeypatch.setattr(Session, "through", lambda _, *work: InPlace().through(*work))
    here = new_run()
    run = Run(here.path)
    assert run.label(dataset(table[:40]), column={"text": "Opinion"}).rejected == 1
    changes = run.add(dataset(table[30:]))
    assert (changes.added, changes.unchanged) == (20, 10)
    for name in ("reviews", "justifications", "mentions"):
        assert same(here.rows(name), from_file.rows(name))
    with pytest.raises(JustirecError, match="no text column"):
        run.add(dataset(table.select(["sku"])))
    assert [file.name for file in here.path.glob(".*")] == [".lock"]


def test_mistakes_are_named_before_any_work(cli, table, tmp_path):
    import ray.data

    reviews = ray.data.from_blocks([table])
    for cause, mistake in {
        "expected a Ray Dataset": lambda: label_dataset(table),
        "none of justifications": lambda: label_dataset(reviews, "points"),
        "threshold": lambda: label_dataset(reviews, threshold=2),
        "not among the columns": lambda: label_dataset(reviews, column={"text": "Body"}),
        "no address": lambda: Run(tmp_path, address="127.0.0.1:1").label(reviews),
    }.items():
        with pytest.raises(JustirecError, match=cause):
            mistake()
