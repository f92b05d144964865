"""Finding the reviews that crash a worker, and setting them aside."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from justirec.errors import JustirecError
from justirec.labelling.draft import Draft
from justirec.labelling.passes import Crew
from justirec.labelling.plan import Method
from justirec.labelling.removal import CRASHED, set_aside
from justirec.labelling.shards import try_out
from justirec.progress import Stage

# Each crash costs a new worker, so a few wide splits beat many halvings.
_PARTS = 32
# More in one shard is a fault of the machine or the model, not of the rows.
_MOST_CULPRITS = 10
_HARMLESS = "The soup is warm."


def quarantine(draft: Draft, method: Method, shards: Sequence[str], crew: Crew) -> None:
    def failure(reviews: pa.Table) -> Exception | None:
        return crew.failure_of(try_out, method, reviews)

    def culprits(reviews: pa.Table, rows: np.ndarray, found: list[int]) -> list[int]:
        for part in np.array_split(rows, min(_PARTS, len(rows))):
            if len(found) > _MOST_CULPRITS or not failure(reviews.take(part)):
                continue
            if len(part) > 1:
                culprits(reviews, part, found)
            # Twice, so that a worker lost for another reason costs no review.
            elif failure(reviews.take(part)):
                found.append(int(part[0]))
        return found

    with Stage("quarantine", "reviews set aside") as stage:
        for shard in shards:
            if not len(reviews := draft.latest("reviews", shard).read_table()):
                continue
            control = reviews.slice(0, 1).drop_columns("text").append_column("text", [[_HARMLESS]])
            if error := failure(control):
                cause = str(getattr(error, "cause", error)).strip().partition("\n")[0]
                raise JustirecError(f"the models fail on any text: {cause}")
            rows = culprits(reviews, np.arange(len(reviews)), [])
            if len(rows) > _MOST_CULPRITS:
                raise JustirecError(f"over {_MOST_CULPRITS} reviews of the shard {shard} crash the models")
            if rows:
                set_aside(draft, shard, draft.latest, dict.fromkeys(rows, CRASHED))
            stage.advance(len(rows))
