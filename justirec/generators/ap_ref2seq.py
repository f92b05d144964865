"""AP-Ref2Seq (2019, section 3.2): Ref2Seq, told which fine-grained aspect to write about."""

from collections import defaultdict
from typing import Any

import pyarrow as pa
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from justirec.generators.generator import Prompts
from justirec.generators.layers import Memory
from justirec.generators.ref2seq import Ref2Seq, Ref2SeqSettings, names
from justirec.text.inflection import singular
from justirec.text.vocabulary import PAD, Vocabulary, lower_tokens

# An aspect's last words, and the spellings of each: "fry" and "fries".
_WORDS, _FORMS = 3, 2
# Lets the bias reach a decisive size within the few steps of a small corpus.
_BIAS_SCALE = 10


class ApRef2Seq(Ref2Seq):
    contexts = 3

    def __init__(self, settings: Ref2SeqSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        width = settings.width
        self.gate = nn.Sequential(nn.Linear(2 * width, width), nn.Tanh(), nn.Linear(width, 1 + _WORDS))
        self._forms: dict[str, list[int]] = defaultdict(list)
        for word, number in vocabulary.ids.items():
            self._forms[singular(word)].append(number)

    @classmethod
    def columns(cls, settings: Any) -> list[str]:
        return [*super().columns(settings), "aspects"]

    def inputs(self, rows: pa.Table) -> dict[str, Tensor]:
        """Rows with a `plan` follow it. Training rows take one of their target's `aspects`."""
        if "plan" in rows.column_names:
            plans = rows["plan"].to_pylist()
        else:
            draws = torch.randint(1 << 30, (len(rows),)).tolist() if self.training else [0] * len(rows)
            each = zip(rows["aspects"].to_pylist(), draws, strict=True)
            plans = [aspects[draw % len(aspects)] if aspects else None for aspects, draw in each]
        return super().inputs(rows) | {"plan": torch.tensor([self._plan(aspect or "") for aspect in plans])}

    def write(self, prompts: Prompts) -> list[list[str]]:
        """Candidates that name the planned aspect come first."""
        beams = zip(prompts.rows["plan"].to_pylist(), super().write(prompts), strict=True)
        return [sorted(beam, key=lambda sentence: not names(sentence, plan or "")) for plan, beam in beams]

    def _plan(self, aspect: str) -> list[list[int]]:
        words = [*reversed(lower_tokens(aspect)), *[""] * _WORDS][:_WORDS]
        return [[*self._forms.get(singular(word), ()), *[PAD] * _FORMS][:_FORMS] for word in words]

    def _logits(self, features: Tensor, memories: list[Memory], wanted: Any, plan: Tensor | None) -> Tensor:
        assert plan is not None
        ids = plan.flatten(1)[:, None].expand(-1, features.shape[1], -1)  # [batch, steps, words * forms]
        aspect = F.embedding_bag(plan.flatten(1), self.embedding.weight, mode="mean", padding_idx=PAD)
        aspect = aspect[:, None].expand_as(features)[wanted]
        gates = self.gate(torch.cat([aspect, features[wanted]], dim=-1))
        # Equation 5, with a sigmoid: its softmax over one aspect would always be 1.
        planned = gates[..., :1].sigmoid() * aspect
        logits = self._predict(torch.cat([self._attend(features, memories)[wanted], planned], dim=-1))
        # Ours, after the 2018 paper's equation 14: a vector alone cannot name a rare aspect's words.
        bias = _BIAS_SCALE * gates[..., 1:].repeat_interleave(_FORMS, -1) * (ids[wanted] != PAD)
        return logits.scatter_add_(-1, ids[wanted], bias.to(logits.dtype))
