"""A generator's own output for test rows, drawing on no held-out review."""

from functools import cache, cached_property, partial
from typing import NamedTuple

import pyarrow as pa

from justirec.evaluation.corpus import Corpus
from justirec.evaluation.planner import Planner
from justirec.generators.generator import Prompts, load_generator
from justirec.generators.names import EXPANSIONS, GENERATORS, JUSTIFICATIONS
from justirec.store.fingerprints import fingerprint
from justirec.store.run_folder import RESULTS_VERSION, RunFolder
from justirec.store.storage import Location

_ROWS_A_PIECE = 256
# Over twice the papers' largest test set.
_MOST_TEST_ROWS = 500_000


class Piece(NamedTuple):
    generator: str
    test: Location
    first: int
    rows: int
    out: Location


def test_files(run: RunFolder, name: str) -> list[tuple[Location, int]]:
    """With their sizes. Each holds a random share of the rows, so of a huge test set the first are a sample."""
    files, total = [], 0
    for file in (run.dataset(GENERATORS[name].dataset) / "test").children():
        if total >= _MOST_TEST_ROWS:
            break
        files.append((file, file.count_rows()))
        total += files[-1][1]
    return files


def pieces_to_write(run: RunFolder, name: str) -> list[Piece]:
    """Those of an unchanged model are kept."""
    if run.shard("outputs", name).read_note() == _note(run, name):
        return []
    pieces = _pieces(run, name)
    written = {file.name for file in pieces[0].out.parent.children()}
    return [piece for piece in pieces if piece.out.name not in written]


def gather(run: RunFolder, name: str) -> pa.Table:
    """All of a generator's outputs, once its pieces are written."""
    file, note = run.shard("outputs", name), _note(run, name)
    if file.read_note() != note:
        file.write_table(pa.concat_tables(piece.out.read_table() for piece in _pieces(run, name)), note)
        (run / "outputs" / f".{name}").remove()
    return file.read_table()


def _pieces(run: RunFolder, name: str) -> list[Piece]:
    folder = run / "outputs" / f".{name}" / _note(run, name)
    return [
        Piece(name, file, first, min(_ROWS_A_PIECE, size - first), folder / f"{first}-{file.name}")
        for file, size in test_files(run, name)
        for first in range(0, size, _ROWS_A_PIECE)
    ]


def _note(run: RunFolder, name: str) -> str:
    return fingerprint(RESULTS_VERSION, run.require(GENERATORS[name].weights_of or name))


def held_out_voices(run: RunFolder) -> pa.Array:
    files = (run.dataset(JUSTIFICATIONS) / split for split in ("dev", "test"))
    return pa.concat_tables(file.read_table(["voice"]) for file in files)["voice"].combine_chunks()


class Writer:
    def __init__(self, run: RunFolder) -> None:
        self.run, self._generator = run, cache(partial(load_generator, run))

    def __call__(self, piece: Piece) -> None:
        """Writes `voice`, `output`, `plan`, and on the first row the piece's summed `loss` and its `words`."""
        name, rows = piece.generator, piece.test.read_table().slice(piece.first, piece.rows)
        dataset, generator = GENERATORS[name].dataset, self._generator(name)
        plans = self._plans(rows, oracle=plan == "target") if (plan := GENERATORS[name].plan) else [None] * len(rows)
        rows = rows.append_column("plan", pa.array(plans, pa.string())).append_column("seed", rows["voice"])
        items = rows["item_id"].to_pylist()

        @cache
        def texts_of(item: str | None) -> list[str]:
            if dataset == EXPANSIONS:
                # A file holds a random share of the reviews.
                return (self.run.dataset(dataset) / "train" / piece.test.name).read_table(["text"])["text"].to_pylist()
            return self._corpus.item(item).texts.to_pylist()

        written = generator.write(Prompts(rows, lambda row: texts_of(None if dataset == EXPANSIONS else items[row])))
        # The other two datasets' test rows are justifications, of which their models have seen none.
        comparable = hasattr(generator, "surprise") and dataset in (JUSTIFICATIONS, EXPANSIONS)
        sums = generator.surprise(rows) if comparable else (0.0, 0)  # type: ignore[attr-defined]
        loss, words = ([value] + [0] * (len(rows) - 1) for value in sums)
        outputs = [candidates[0] if candidates else "" for candidates in written]
        columns = {"voice": rows["voice"], "output": outputs, "plan": rows["plan"], "loss": loss, "words": words}
        piece.out.write_table(pa.table(columns))

    def _plans(self, rows: pa.Table, oracle: bool) -> list[str | None]:
        corpus, plans = self._corpus, []
        for row in rows.select(["user_id", "item_id", "aspects"]).to_pylist():
            own = row["aspects"] if oracle else []
            plans.append(
                next(iter(own or self._planner.ranked(corpus.item(row["item_id"]), corpus.user(row["user_id"]))), None)
            )
        return plans

    @cached_property
    def _corpus(self) -> Corpus:
        return Corpus(self.run, without=held_out_voices(self.run))

    @cached_property
    def _planner(self) -> Planner:
        return Planner(self._corpus)
