"""Attr2Seq (Dong et al. 2017) as the 2019 paper's baseline: ExpansionNet with only its attribute encoder."""

from typing import ClassVar

from justirec.generators.expansionnet import ExpansionNet, ExpansionSettings
from justirec.generators.ref2seq import Ref2Seq

_SHARED = {"width", "beam", "max_tokens", "word_scale", "tied"}


class Attr2Seq(ExpansionNet):
    # Sized, trained and decoded as Ref2Seq is.
    presets: ClassVar = {
        preset: (ExpansionSettings(attributes=True, **settings.model_dump(include=_SHARED)), schedule)
        for preset, (settings, schedule) in Ref2Seq.presets.items()
    }
