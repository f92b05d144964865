"""Ref2Seq's weights, decoded so that the user and the item count for more. This is in neither paper."""

import torch
from torch import Tensor

from justirec.generators.decoding import Step
from justirec.generators.generator import Prompts
from justirec.generators.ref2seq import Ref2Seq, names

# How many times over the user's effect on each word's logit is added.
_CONTRAST = 0.5
# An aspect's worth falls with this power of its rank in the item's profile, and each place down the beam has this cost.
_RANK_POWER, _PLACE_COST = 0.7, 0.03


class PersonalRef2Seq(Ref2Seq):
    def begin(self, plan: Tensor | None = None, **references: Tensor) -> tuple[Step, Tensor]:
        """Classifier-free guidance: each step moves away from what would be written for an unknown user."""
        nobody = self._references("user", [[]] * len(references["user_chosen"]))
        own, own_first = super().begin(plan, **references)
        usual, usual_first = super().begin(plan, **references | {k: v.to(self.device) for k, v in nobody.items()})

        def step(rows: Tensor, tokens: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
            logits, own_state = own(rows, tokens, state[:, :, 0])
            usual_logits, usual_state = usual(rows, tokens, state[:, :, 1])
            return logits + _CONTRAST * (logits - usual_logits), torch.stack([own_state, usual_state], dim=2)

        return step, torch.stack([own_first, usual_first], dim=1)

    def write(self, prompts: Prompts) -> list[list[str]]:
        """Candidates that name what the item is best known for come first."""
        return list(map(_by_profile, super().write(prompts), prompts.rows["profile"].to_pylist(), strict=True))


def _by_profile(beam: list[str], profile: list[str]) -> list[str]:
    def worth(place: int) -> float:
        named = sum(rank**-_RANK_POWER for rank, aspect in enumerate(profile, 1) if names(beam[place], aspect))
        return named - _PLACE_COST * place

    return [beam[place] for place in sorted(range(len(beam)), key=worth, reverse=True)]
