"""Nightly additions, edits and forgetting: no review is lost, and the run is as if labelled at once."""

import json
import random
import shutil

import numpy as np
import pytest

from justirec import Justifier, JustirecError
from justirec.labelling import background, indexing, tally
from justirec.store import swap
from justirec.store.storage import Location

SOUP = "The soup is warm and hearty."
FILED = ("item_statements", "tastes", "places", "points")


def review(number, text=SOUP, **fields):
    return {"review_id": f"r{number}", "user_id": f"u{number}", "item_id": "cafe", "rating": 5, "text": text} | fields


def contents(here):
    """All that a run says, in whatever shards and buckets it lies."""
    recent = {file.stem: here.rows(f"recent/{file.name}") for file in here.path.glob("recent/*")}
    tables = {
        table: here.rows(table) + recent.get(table, [])
        for table in ("reviews", "justifications", "mentions", "statements", "shares", "background", "wordings", *FILED)
    }
    tables["points"] = {row["item_id"]: row for row in tables["points"]}.values()
    said = {
        table: sorted(repr({name: row[name] for name in row if name not in ("score", "shard")}) for row in rows)
        for table, rows in tables.items()
    }
    counts = json.loads((here.path / "manifest.json").read_text())["stages"]["label"]["counts"]
    return said | {"aspects": here.rows("aspects.parquet"), "counts": counts | {"shards": None}}


@pytest.fixture
def small_buckets(monkeypatch):
    """So that, as in a large run, most of a night's rows stay in `recent/`."""
    monkeypatch.setattr(indexing, "_REVIEWS_A_BUCKET", 3)


def files_of(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize("seed", range(8))
def test_any_order_of_adds_edits_repeats_and_forgets_equals_one_labelling(new_run, demo_reviews, seed, request):
    if seed % 2:
        request.getfixturevalue("small_buckets")
    chance, nightly, once = random.Random(seed), new_run(), new_run()
    unused, held, gone = chance.sample(demo_reviews, 80), {}, set()

    def fresh(count):
        return [unused.pop() | {"date": "2024-01-01"} for _ in range(count)]

    def note(rows):
        held.update({row["review_id"]: row for row in rows if gone.isdisjoint([row["user_id"], row["review_id"]])})

    files = [nightly.file(first := fresh(20))]
    nightly.label(files[0], shard_chars=700)
    note(first)
    for step in chance.choices(["add", "edit", "repeat", "overlap", "forget user", "forget review"], k=7):
        some = chance.sample(list(held.values()), 3)
        if step.startswith("forget"):
            gone.add(name := some[0][f"{step.split()[1]}_id"])
            nightly.forget(**{f"{step.split()[1]}s": [name]})
            held = {key: row for key, row in held.items() if name not in (key, row["user_id"])}
        elif step == "repeat":
            before = files_of(nightly.path)
            assert nightly.add(chance.choice(files)).items == []
            assert files_of(nightly.path) == before
        else:
            edited = [
                row | {"text": chance.choice(demo_reviews)["text"], "stars": chance.randint(1, 5)} for row in some
            ]
            rows = fresh(4) + {"add": [], "edit": edited, "overlap": some}[step]
            files.append(nightly.file(chance.sample(rows, len(rows))))
            nightly.add(files[-1])
            note(rows)
    once.label(list(held.values()))
    assert contents(nightly) == contents(once)
    ours, theirs = nightly.justifier(), once.justifier()
    items = sorted(theirs.catalogue.item_ids())
    assert sorted(ours.catalogue.item_ids()) == items
    for user in {row["user_id"] for row in held.values()}:
        assert len(ours.catalogue.statements_by(user)) == len(theirs.catalogue.statements_by(user))
    assert [ours.highlights(item).pros for item in items] == [theirs.highlights(item).pros for item in items]


def stall(number, text=SOUP, **fields):
    return review(number, text, item_id=f"stall{number}") | fields


def test_a_night_opens_no_earlier_shard_and_writes_few_buckets(here, small_buckets, monkeypatch):
    here.label(first := here.file(map(stall, range(60))), shard_chars=100)
    before, opened, open_file = files_of(here.path), [], Location.open
    monkeypatch.setattr(Location, "open", lambda file: opened.append(file.name) or open_file(file))
    assert here.add([stall(number, item_id=f"stall{number - 60}") for number in range(60, 80)]).added == 20
    assert [name for name in opened if name.startswith(f"{first.stem}-")] == []
    changed = [file.parent.name for file in before if file.read_bytes() != before[file]]
    assert [changed.count(table) for table in FILED] == [1] * 4
    opened.clear()
    here.forget(users=["u7"])
    assert len({name.removesuffix(".parquet") for name in opened if name.startswith(f"{first.stem}-")}) == 1


def test_recent_rows_are_bounded():
    assert indexing._to_fold(np.array([5, 0, 9, 7, 1, 3]), np.array([1, 3]), 4) == {1, 3, 2, 0}


@pytest.mark.parametrize("most", [3, 1000])
def test_what_is_forgotten_is_in_no_file_whether_recent_or_not(here, small_buckets, monkeypatch, most):
    monkeypatch.setattr(tally, "_MOST_WORDINGS", most)
    monkeypatch.setattr(background, "_MOST_SUMS", most)
    secret = "The armadillo is succulent."
    here.label([*map(stall, range(30)), stall(30, secret, user_id="shy", item_id="stall0")], shard_chars=100)
    for night in (40, 50):
        here.add([stall(night + number, secret, user_id="shy", item_id=f"stall{number}") for number in range(8)])

    def traces():
        held = repr([here.rows(file) for file in here.path.rglob("*.parquet")])
        return [word in held for word in ("armadillo", "succulent", "shy")]

    assert here.rows("recent/points.parquet") and all(traces())
    assert here.forget(users=["shy"]).removed == 17
    assert not any(traces())
    assert [(row["aspect"], row["count"]) for row in here.rows("aspects.parquet")] == [("soup", 60)]


def test_it_reports_what_it_did_and_needs_no_earlier_file(here):
    here.label(first := here.file([review(1), review(2, item_id="inn"), review(3, item_id="pub")]))
    first.unlink()
    changes = here.add(
        [review(1), review(2, "The beds are awful.", item_id="inn"), review(4), {"rating": 2, "text": ""}]
    )
    assert (changes.added, changes.updated, changes.unchanged, changes.rejected) == (1, 1, 1, 1)
    assert (changes.items, changes.counts["reviews"]) == (["cafe", "inn"], 4)


def test_a_file_of_the_same_name_each_night_adds_up(here):
    here.label([review(0)])
    today = here.file([])
    for number in (1, 2):
        today.write_text(json.dumps(review(number)))
        here.add(today)
    today.write_text("review_id,text\n")
    assert here.add(today).counts["reviews"] == 3


@pytest.mark.parametrize("together", [True, False])
def test_the_later_edition_stands_and_an_old_export_cannot_bring_back_the_first(here, together):
    first, later = review(1, time="2020-01-01"), review(1, "I take it all back.", rating=1, time="2024-01-01")
    here.label([later, first]) if together else (here.label([first]), here.add([later]))
    here.add([first, review(2, "The patio is sunny.")])
    assert [row["text"] for row in here.rows("reviews") if row["review_id"] == "r1"] == [later["text"]]
    assert here.justifier().justify(None, ["cafe"], aspect="soup")[0].text is None


def test_one_id_on_other_items_or_by_other_people_is_several_reviews(here):
    here.label([review(1), review(1, item_id="inn")], [review(1, "Lovely tea.", user_id="another")])
    assert len(here.rows("reviews")) == 3


def test_row_numbers_are_not_taken_for_edits(here):
    def night(word):
        return [
            {"review_id": number, "item_id": "cafe", "text": f"The {word} is good, {number}."} for number in range(5)
        ]

    here.label(night("soup"))
    with pytest.raises(JustirecError, match="--column review_id="):
        here.add(second := here.file(night("tea")))
    assert here.add(second, columns={"review_id": ""}).counts["reviews"] == 10


@pytest.mark.parametrize(("kept", "lost"), [([9], 3), ([0, 1], 1), ([0, 1, 2], None)])
def test_a_labelling_that_would_remove_reviews_changes_nothing(here, kept, lost):
    here.label(file := here.file(map(review, range(3))))
    before = files_of(here.path)
    file.write_text("".join(json.dumps(review(number, rating=4)) + "\n" for number in kept))
    if lost:
        with pytest.raises(JustirecError, match=rf"remove {lost} of the run's 3 reviews.*justirec add.*--replace"):
            here.label(file)
        assert files_of(here.path) == before
    assert here.label(file, replace=bool(lost)).removed == (lost or 0)
    assert [row["review_id"] for row in here.rows("reviews")] == [f"r{number}" for number in kept]


@pytest.mark.parametrize("added", [review(2), review(1, "Awful.", rating=1)])
def test_labelling_the_first_file_again_would_undo_an_addition(here, added):
    here.label(first := here.file([review(1)]))
    here.add([added])
    with pytest.raises(JustirecError, match="remove 1 of"):
        here.label(first)


def test_what_moderation_takes_down_leaves_the_run(here):
    here.label([review(number, status="approved") for number in (1, 2)])
    assert here.add([review(1, status="rejected"), review(3, status="approved")]).removed == 1
    assert sorted(row["review_id"] for row in here.rows("reviews")) == ["r2", "r3"]


def test_a_night_of_low_scores_keeps_the_scale_and_the_dates_of_the_run(here):
    here.label([review(number, rating=number + 1, time="25/12/2023") for number in range(10)])
    here.add([review(20, rating=4, time="03/04/2024")])
    (added,) = (row for row in here.rows("reviews") if row["review_id"] == "r20")
    assert (added["rating"], added["time"].month) == (2, 4)


def test_an_item_file_that_joins_nothing_is_refused(here):
    with pytest.raises(JustirecError, match=r"no id in .* is the item of any review"):
        here.label([review(1)], items=str(here.file([{"item_id": "elsewhere", "title": "Inn"}])))


def test_stopped_at_any_write_it_leaves_the_old_run_or_the_new(new_run, monkeypatch):
    monkeypatch.setattr(indexing, "_REVIEWS_A_BUCKET", 1)
    start = new_run()
    start.label([review(1), review(2, "The patio is sunny.")])
    night = start.file([review(1, "The soup is awful.", rating=1), review(3, "The bread is crusty.")])
    finished = new_run()
    shutil.copytree(start.path, finished.path)
    finished.add(night)
    outcomes, allowed = set(), [contents(start), contents(finished)]
    for writes in range(0, 1000, 4):
        stopped, left = new_run(), [writes]
        shutil.copytree(start.path, stopped.path)

        def counted(method, left=left):
            def call(*arguments, **options):
                left[0] -= 1
                if left[0] < 0:
                    raise KeyboardInterrupt
                return method(*arguments, **options)

            return call

        with monkeypatch.context() as patch:
            patch.setattr(swap, "_MOVES_AT_ONCE", 1)
            for name in ("create", "move_to"):
                patch.setattr(Location, name, counted(getattr(Location, name)))
            try:
                stopped.add(night)
                break
            except KeyboardInterrupt:
                pass
        assert Justifier.load(stopped.path).justify(None, ["cafe"])[0].text
        outcomes.add(allowed.index(contents(stopped)))
        stopped.add(night)
        assert contents(stopped) == allowed[1]
    assert outcomes == {0, 1}
