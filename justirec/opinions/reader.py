"""Running an opinion model over texts of any length."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import torch

from justirec.errors import JustirecError
from justirec.nn.budget import Budget
from justirec.nn.hardware import best_device, scoring_dtype
from justirec.nn.model_folder import TOKENIZER, find_model, loading
from justirec.opinions.decoding import Found, decode, likely_links
from justirec.opinions.features import Features, features
from justirec.opinions.int8 import Int8Network
from justirec.opinions.network import OpinionNetwork
from justirec.opinions.spans import REACH, Links
from justirec.store.storage import Location
from justirec.text.ragged import bounds_of, owners, ranges
from justirec.text.wordpieces import PieceEncoder
from justirec.text.words import Words

SCHEMA = pa.schema(
    {
        "row": pa.int32(),
        **dict.fromkeys(["aspect_first", "aspect_last", "opinion_first", "opinion_last"], pa.int32()),
        "polarity": pa.int8(),
        "confidence": pa.float32(),
    }
)

# Words of context before and after those that a window decides. Most of what changes a clause's force precedes it.
_BEFORE, _AFTER = REACH, 24
_WORDS_A_BATCH = {("cpu", "recurrent"): 65_536, ("cpu", "bert"): 768}
_WORDS_ON_A_GPU = 65_536


class Belief(NamedTuple):
    """What a network makes of texts that lie end to end."""

    tags: np.ndarray  # [words, 3, 3]
    links: Links
    linked: np.ndarray  # [pairs]


class OpinionReader:
    def __init__(
        self, network: OpinionNetwork, pieces: PieceEncoder, convention: int = 0, dtype: torch.dtype | None = None
    ) -> None:
        self.device, self.pieces, self.convention = best_device(), pieces, convention
        self.network = network.to(self.device).eval()
        dtype = dtype or scoring_dtype(self.device, network.encoder.width, network.encoder.kind == "recurrent")
        self._running = Int8Network(network) if dtype == torch.int8 else network
        if dtype.is_floating_point:
            network.encoder.to(dtype)
        self.budget = Budget(_WORDS_A_BATCH.get((self.device.type, network.encoder.kind), _WORDS_ON_A_GPU))

    @classmethod
    def load(
        cls, name: str | Path | Location = "fast", source: str | None = None, dtype: torch.dtype | None = None
    ) -> Self:
        """With a `source` of the model's labels, spans are drawn as that source draws them."""
        with find_model("opinions", name).on_disk() as folder, loading(name):
            network = OpinionNetwork.load(folder)
            if source is not None and source not in network.sources:
                raise JustirecError(f"{name} knows the sources {network.sources}, but not {source}")
            convention = 0 if source is None else network.sources.index(source) + 1
            return cls(network, PieceEncoder.of((folder / TOKENIZER).read_bytes()), convention, dtype)

    def read(self, words: Words) -> pa.Table:
        """One row an opinion, by text and position. A span is words[first:last], or null where there is none."""
        return self.read_features(features(self.pieces, words))

    def read_features(self, given: Features) -> pa.Table:
        first, last, seen_first, seen_last = _windows(given.bounds, self.network.encoder.window)
        lengths = seen_last - seen_first

        def decided(batch: slice) -> Found:
            seen, bounds = ranges(seen_first[batch], lengths[batch]), bounds_of(lengths[batch])
            found = decode(*self.believe(Features(bounds, given.pieces[seen], given.styles[seen])))
            # Windows overlap, and an opinion belongs to the one that decides its first judging word.
            anchor = np.where(found.opinions[:, 0] < 0, found.aspects[:, 0], found.opinions[:, 0])
            window = np.searchsorted(bounds, anchor, "right") - 1
            kept = (seen[anchor] >= first[batch][window]) & (seen[anchor] < last[batch][window])
            shift = (seen[anchor] - anchor)[:, None]
            aspects, opinions = (np.where(spans < 0, -1, spans + shift) for spans in found[:2])
            return Found(aspects[kept], opinions[kept], found.polarity[kept], found.confidence[kept])

        batches = list(self.budget.spend(lengths, decided))
        if not batches:
            return SCHEMA.empty_table()
        return _table(Found(*map(np.concatenate, zip(*batches, strict=True))), given.bounds)

    @torch.inference_mode()
    def believe(self, given: Features) -> Belief:
        """For one batch of texts, none of them empty or longer than the encoder's window."""
        lengths = np.diff(given.bounds)
        inputs = given.pieces, given.styles, lengths, np.full(len(lengths), self.convention)
        states, logits = self._running(*(torch.from_numpy(array).to(self.device) for array in inputs))
        # torch's softmax is slow over a short last dimension.
        tags = logits.permute(2, 1, 0).contiguous().softmax(0).permute(2, 1, 0).contiguous().cpu().numpy()
        links = likely_links(tags, given.bounds)
        linked = self._running.link(states, *(torch.from_numpy(array).to(self.device) for array in links))
        return Belief(tags, links, linked.sigmoid().cpu().numpy())


def _windows(bounds: np.ndarray, size: int) -> np.ndarray:
    """Per window, the words that it decides and the at most `size` words that it sees; shortest first."""
    lengths, step = np.diff(bounds), size - _BEFORE - _AFTER
    counts = np.where(lengths > size, -((size - lengths) // step) + 1, lengths > 0)
    text, place = owners(counts), ranges(0, counts)
    seen_first = bounds[text] + step * place
    seen_last = np.minimum(seen_first + size, bounds[text + 1])
    first = seen_first + _BEFORE * (place > 0)
    last = seen_last - _AFTER * (place < counts[text] - 1)
    return np.stack([first, last, seen_first, seen_last])[:, np.argsort(seen_last - seen_first, kind="stable")]


def _table(found: Found, bounds: np.ndarray) -> pa.Table:
    aspect, opinion = found.aspects[:, 0], found.opinions[:, 0]
    position = np.where((aspect < 0) | ((opinion >= 0) & (opinion < aspect)), opinion, aspect)
    order = np.lexsort([aspect, opinion, position])
    spans = np.concatenate([found.aspects, found.opinions], axis=1)[order].T.astype(np.int32)
    columns = [
        (np.searchsorted(bounds, position[order], "right") - 1).astype(np.int32),
        *(pa.array(column, mask=column < 0) for column in spans),
        found.polarity[order],
        found.confidence[order],
    ]
    return pa.table(columns, schema=SCHEMA)
