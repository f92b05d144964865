"""What the recipes of the models that tag words have in common: the segmenter's, and the opinion model's."""

import json
from abc import abstractmethod
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from justirec.nn.model_folder import CONFIG, TOKENIZER, WEIGHTS
from justirec.nn.recipe import Recipe, f1_scores, save_weights
from justirec.text.wordpieces import PieceEncoder


class WordRecipe(Recipe):
    chosen_by = "f1"

    @property
    @abstractmethod
    def pieces(self) -> PieceEncoder: ...

    @property
    @abstractmethod
    def start(self) -> str:
        """What the first weights come from."""

    def summarise(self, sums: list[float]) -> dict[str, float]:
        return f1_scores(*sums)

    def write_folder(self, network: nn.Module, config: dict[str, Any], folder: Path) -> None:
        (folder / CONFIG).write_text(json.dumps(config, indent=2))
        save_weights(network, folder / WEIGHTS, torch.float16)
        self.pieces.tokenizer.save(str(folder / TOKENIZER), pretty=False)


def students_piece_vectors(teachers: Tensor, width: int) -> Tensor:
    """The main directions of a teacher's piece vectors, which give meaning to words that the sample lacks."""
    vectors = teachers.detach().cpu()
    components = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)[0][:, :width]
    return 0.5 * components / components.std()
