"""What the trained generators share: how they are made, saved and loaded."""

import json
from abc import abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self

import pyarrow as pa
import torch
from safetensors.torch import load
from torch import Tensor, nn

from justirec.config import Preset, Schedule
from justirec.generators.generator import Generator
from justirec.nn.hardware import best_device
from justirec.nn.model_folder import CONFIG, VOCABULARY, WEIGHTS
from justirec.nn.recipe import save_weights
from justirec.store.storage import Location
from justirec.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class Facts:
    """What a new model is told of its training set."""

    vocabulary: Vocabulary
    # Sorted digests of the ids that get a vector of their own.
    users: list[int] = field(default_factory=list)
    items: list[int] = field(default_factory=list)
    # ABAE's top words.
    aspects: list[list[str]] = field(default_factory=list)


class Neural(nn.Module, Generator):
    """`forward(**inputs(rows))` gives the summed loss of the rows' `text`, and what it was summed over."""

    Settings: ClassVar[Any]
    presets: ClassVar[dict[Preset, tuple[Any, Schedule]]]

    def __init__(self, settings: Any, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.settings, self.vocabulary = settings, vocabulary

    @classmethod
    def columns(cls, settings: Any) -> list[str]:
        """Of the dataset, to train on."""
        raise NotImplementedError

    @classmethod
    def new(cls, settings: Any, facts: Facts) -> Self:
        return cls(settings, facts.vocabulary)

    @classmethod
    def load(cls, folder: Location, changes: dict[str, Any]) -> Self:
        settings = cls.Settings(**(folder / CONFIG).read_json()["settings"] | changes)
        model = cls._empty(settings, Vocabulary((folder / VOCABULARY).read_json()), folder)
        model.load_state_dict(load((folder / WEIGHTS).read_bytes()))
        return model.to(best_device()).eval()

    @classmethod
    def _empty(cls, settings: Any, vocabulary: Vocabulary, folder: Location) -> Self:
        return cls(settings, vocabulary)

    def save(self, name: str, folder: Path) -> None:
        (folder / CONFIG).write_text(json.dumps({"generator": name, "settings": self.settings.model_dump()}))
        (folder / VOCABULARY).write_text(json.dumps(self.vocabulary.spellings))
        save_weights(self, folder / WEIGHTS)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def inputs(self, rows: pa.Table) -> dict[str, Tensor]: ...

    def _on_device(self, rows: pa.Table) -> dict[str, Tensor]:
        return {name: tensor.to(self.device) for name, tensor in self.inputs(rows).items()}
