"""Looking around a run, for the page and the report: items by title, a whole review, and a few users to try."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from justirec.answers.catalogue import Catalogue
from justirec.generators.examples import commonest
from justirec.meaning.terms import unaccented
from justirec.results import Listing, Review
from justirec.store.run_folder import RunFolder

_SHARDS_SAMPLED = 40
# Of the titles that match, so many of the shortest are looked up.
_MATCHES_KEPT = 100


def busiest(run: RunFolder, count: int) -> tuple[list[str], list[str]]:
    """The users and the items with most justifications, in the run's first shards."""
    files = (run / "justifications").children()[:_SHARDS_SAMPLED]
    rows = pa.concat_tables(file.read_table(["user_id", "item_id"]) for file in files)
    users, items = (commonest(Counter(column.drop_null().to_pylist()))[:count] for column in rows.columns)
    return users, items


def listing(run: Catalogue, item_id: str) -> Listing | None:
    if (item := run.item(item_id)) is None:
        return None
    known_for = dict.fromkeys(one.point.aspect for one in item.pros if not one.point.is_of_the_item)
    return Listing(item_id, run.title(item_id), item.stored.reviewers, list(islice(known_for, 3)))


def find_items(run: Catalogue, query: str, count: int) -> list[Listing]:
    """The item with that id, and then those whose title has every word of it, the most reviewed first."""
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", unaccented(query).lower()))
    titled = _shortest_titles(run.run, words) if words else []
    # A run with no titles has only its ids to go by.
    named = titled or (one for one in run.item_ids() if query.strip().lower() in one.lower())
    found = filter(None, (listing(run, one) for one in dict.fromkeys([query.strip(), *islice(named, _MATCHES_KEPT)])))

    def rank(one: Listing) -> tuple:
        return query.strip().lower() not in (one.item_id.lower(), (one.title or "").lower()), -one.reviewers

    return sorted(found, key=rank)[:count]


def _shortest_titles(run: RunFolder, words: list[str]) -> list[str]:
    kept: list[tuple[int, str]] = []
    for items in _item_batches(run):
        plain = pc.replace_substring_regex(pc.utf8_normalize(items["title"], "NFKD"), r"[\pM'’]", "")
        items = items.append_column("plain", pc.utf8_lower(plain))
        for word in words:
            items = items.filter(pc.match_substring(items["plain"], word))
        sizes = pc.utf8_length(items["title"]).to_pylist()
        kept = sorted([*kept, *zip(sizes, items["item_id"].to_pylist(), strict=True)])[:_MATCHES_KEPT]
    return [item_id for _, item_id in kept]


def _item_batches(run: RunFolder) -> Iterator[pa.RecordBatch]:
    for file in (run / "items").children():
        with file.open() as stream:
            yield from pq.ParquetFile(stream).iter_batches()


def whole_review(run: Catalogue, item_id: str, review_id: str) -> Review | None:
    """Only a review that the item's points cite. Reviews are not filed by key, so this passes over their ids."""
    item, wanted = run.item(item_id), (pc.field("item_id") == item_id) & (pc.field("review_id") == review_id)
    points = [*(one.point for one in item.pros), *item.cons] if item else []
    if not any(cited["review_id"] == review_id for point in points for cited in point.evidence):
        return None
    for file in reversed((run.run / "reviews").children()):
        if len(file.read_table(["item_id", "review_id"]).filter(wanted)):
            return Review(review_id, file.read_table().filter(wanted)["text"][-1].as_py())
    return None
