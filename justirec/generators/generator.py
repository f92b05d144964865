"""A trained generator: from its folder to sentences."""

from collections.abc import Sequence
from typing import Any, Self

import pyarrow as pa
import torch
from safetensors.torch import load

from justirec.generators.decoding import beam_search
from justirec.generators.names import generator_class
from justirec.hardware import best_device
from justirec.model_folder import CONFIG, VOCABULARY, WEIGHTS, loading
from justirec.storage import Location
from justirec.text.vocabulary import UNKNOWN, Vocabulary

_EXAMPLES_A_BATCH = {"cpu": 32, "cuda": 1024}


class Generator:
    def __init__(self, model: Any) -> None:
        self.device = best_device()
        self.model = model.to(self.device).eval()

    @classmethod
    def load(cls, folder: Location) -> Self:
        with loading(folder):
            config = (folder / CONFIG).read_json()
            kind = generator_class(config["generator"])
            model = kind(kind.Settings(**config["settings"]), Vocabulary((folder / VOCABULARY).read_json()))
            model.load_state_dict(load((folder / WEIGHTS).read_bytes()))
        return cls(model)

    @torch.inference_mode()
    def candidates(self, examples: pa.Table, openings: Sequence[str] | None = None) -> list[list[str]]:
        """Per example, the sentences that begin with its opening, best first; none if that has an unknown word."""
        model, size = self.model, _EXAMPLES_A_BATCH[self.device.type]
        examples = examples.select([name for name in model.columns if name != "text"])
        prefixes = [model.vocabulary.encode(opening) for opening in openings or [""] * len(examples)]
        beams = []
        for first in range(0, len(examples), size):
            inputs = {
                name: tensor.to(self.device) for name, tensor in model.inputs(examples.slice(first, size)).items()
            }
            step, state = model.begin(**inputs)
            beams += beam_search(
                step, state, prefixes[first : first + size], model.settings.beam, model.settings.max_tokens
            )
        return [
            [] if UNKNOWN in prefix else [model.vocabulary.sentence(words) for words in beam]
            for prefix, beam in zip(prefixes, beams, strict=True)
        ]
