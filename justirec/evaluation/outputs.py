"""A generator's own output for test rows, drawing on no held-out review; and the metrics of those outputs."""

import math
from functools import cache, cached_property, partial
from typing import Any

import pyarrow as pa

from justirec.evaluation.metrics import aspect_coverage, aspect_metrics, named_aspects, text_metrics
from justirec.generators.generator import Prompts, load_generator
from justirec.generators.names import EXPANSIONS, GENERATORS, JUSTIFICATIONS
from justirec.grounding.corpus import Corpus
from justirec.grounding.planner import Planner
from justirec.model_folder import ASPECT_WORDS
from justirec.run_folder import RunFolder

ROWS_A_PIECE = 256
Piece = tuple[str, str, int]  # a generator, the name of a file of its test rows, and the first row to take


def held_out_voices(run: RunFolder) -> pa.Array:
    files = (run.dataset(JUSTIFICATIONS) / split for split in ("dev", "test"))
    return pa.concat_tables(file.read_table(["voice"]) for file in files)["voice"].combine_chunks()


class Writer:
    def __init__(self, run: RunFolder) -> None:
        self.run, self._generator = run, cache(partial(load_generator, run))

    def __call__(self, piece: Piece) -> pa.Table:
        """`voice`, `output`, `plan`, and on the first row the piece's summed `loss` and its `words`."""
        name, file, first = piece
        dataset, generator = GENERATORS[name].dataset, self._generator(name)
        rows = (self.run.dataset(dataset) / "test" / file).read_table().slice(first, ROWS_A_PIECE)
        plans = self._plans(rows, oracle=name.endswith(":oracle")) if name.startswith("ap-") else [None] * len(rows)
        rows = rows.append_column("plan", pa.array(plans, pa.string())).append_column("seed", rows["voice"])
        items = rows["item_id"].to_pylist()

        @cache
        def texts_of(item: str | None) -> list[str]:
            if dataset == EXPANSIONS:
                # A file holds a random share of the reviews.
                return (self.run.dataset(dataset) / "train" / file).read_table(["text"])["text"].to_pylist()
            return self._corpus.item(item).texts.to_pylist()

        written = generator.write(Prompts(rows, lambda row: texts_of(None if dataset == EXPANSIONS else items[row])))
        # The other two datasets' test rows are justifications, of which their models have seen none.
        comparable = hasattr(generator, "surprise") and dataset in (JUSTIFICATIONS, EXPANSIONS)
        sums = generator.surprise(rows) if comparable else (0.0, 0)  # type: ignore[attr-defined]
        loss, words = ([value] + [0] * (len(rows) - 1) for value in sums)
        outputs = [candidates[0] if candidates else "" for candidates in written]
        return pa.table({"voice": rows["voice"], "output": outputs, "plan": rows["plan"], "loss": loss, "words": words})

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


def measure(run: RunFolder, name: str, test: pa.Table, written: pa.Table) -> tuple[dict[str, float], dict[str, Any]]:
    outputs, targets = written["output"].to_pylist(), test["text"].to_pylist()
    values, intervals = text_metrics(outputs, targets)
    if words := sum(written["words"].to_pylist()):
        values = {"perplexity": math.exp(sum(written["loss"].to_pylist()) / words)} | values
    lexicon = set((run / "aspects.parquet").read_table(["aspect"])["aspect"].to_pylist())
    tagged = GENERATORS[name].dataset == JUSTIFICATIONS
    wanted = test["aspects"].to_pylist() if tagged else [named_aspects(target, lexicon) for target in targets]
    more, more_intervals = aspect_metrics(outputs, wanted, lexicon)
    if planned := [(output, plan) for output, plan in zip(outputs, written["plan"].to_pylist(), strict=True) if plan]:
        more["has_planned_aspect"] = sum(bool(named_aspects(output, [plan])) for output, plan in planned) / len(planned)
    if GENERATORS[name].paper == 2018 and run.stage("abae"):
        more |= aspect_coverage(outputs, targets, (run.model("abae") / ASPECT_WORDS).read_json())
    return values | more, intervals | more_intervals
