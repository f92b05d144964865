"""A generator's part in an answer, and in expanding phrases. Prompts are plain dicts, so they travel cheaply."""

import re
from collections.abc import Sequence

import pyarrow as pa

from justirec.generators.examples import Row
from justirec.generators.generator import Generator, Prompts

_TOP_K = 5
_STRINGS = pa.list_(pa.string())
_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("user_id", "item_id", "plan", "summary", "title")),
        *((name, _STRINGS) for name in ("user_references", "item_references", "persona", "profile", "phrases")),
        ("seed", pa.int64()),
    ]
)


def propose(generator: Generator, prompts: Sequence[Row]) -> list[list[str]]:
    """Per prompt, sentences, best first."""
    return generator.write(_prompts(prompts, list(range(len(prompts))))) if prompts else []


def expand(generator: Generator, prompts: Sequence[Row]) -> list[str]:
    """Greedy as in the paper or, for a prompt with a `seed`, sampled."""
    drafts = [""] * len(prompts)
    for sampled in (False, True):
        places = [place for place, prompt in enumerate(prompts) if (prompt["seed"] is not None) == sampled]
        written = generator.write(_prompts(prompts, places, _TOP_K if sampled else 0)) if places else []
        for place, (text, *_) in zip(places, written, strict=True):
            # Greedy decoding falls into loops.
            drafts[place] = " ".join(dict.fromkeys(re.split(r"(?<=[.!?]) ", text)))
    return drafts


def _prompts(prompts: Sequence[Row], places: list[int], top_k: int = 0) -> Prompts:
    rows: list[Row] = [{"summary": prompts[place].get("plan")} | prompts[place] for place in places]
    return Prompts(pa.Table.from_pylist(rows, _SCHEMA), lambda row: rows[row]["texts"], top_k)
