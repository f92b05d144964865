"""Which of a run's EDUs to ask people about."""

import hashlib
import heapq
from collections.abc import Collection

from justirec.readers.labels import edu_id
from justirec.store.run_folder import RunFolder
from justirec.text.segments import span_texts

_MOST_CHARS = 16_000  # an Excel cell holds 32,767 UTF-16 units, and an emoji takes two


def select_edus(run: RunFolder, count: int, uncertain: bool, seed: int, skipped_ids: Collection[str]) -> list[str]:
    """Distinct EDUs that passed the rules, at random or nearest the threshold first. Holds one shard at a time."""
    threshold = run.require("label")["settings"]["threshold"]
    best: list[tuple[float, bytes, str]] = []
    for shard in run.shards:
        scores = run.shard("scores", shard).read_table(["row", "start", "end", "score"])
        texts = span_texts(scores, run.shard("reviews", shard).read_table(["text"])["text"].to_pylist())
        scored = dict(zip(texts, scores["score"].to_pylist(), strict=True))
        chosen = {text for *_, text in best}
        ranked = [
            (abs(score - threshold) if uncertain else 0, _lot(text, seed), text)
            for text, score in scored.items()
            if text not in chosen and len(text) <= _MOST_CHARS and not (skipped_ids and edu_id(text) in skipped_ids)
        ]
        best = heapq.nsmallest(count, best + ranked)
    return [text for *_, text in best]


def _lot(text: str, seed: int) -> bytes:
    """Drawn by the text, so that a common EDU is no likelier than a rare one."""
    return hashlib.blake2b(f"{seed} {text}".encode(), digest_size=8).digest()
