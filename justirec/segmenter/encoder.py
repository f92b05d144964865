"""The accurate tagger: a pretrained BERT-like encoder that reads each word at its first piece."""

from typing import Any

import torch
from torch import Tensor, nn

from justirec.segmenter.features import OUTPUTS, STYLES


class EncoderTagger(nn.Module):
    # At three pieces a word, this and its margins fit in 512 positions.
    window = 112

    def __init__(self, encoder: Any, markers: list[int]) -> None:
        super().__init__()
        self.config = {"tagger": "encoder", "encoder": encoder.config.to_dict(), "markers": markers}
        self.encoder, self.markers = encoder, markers
        # Unused weights would make data-parallel training wait for gradients that never come.
        encoder.pooler = None
        self.styles = nn.Embedding(STYLES, encoder.get_input_embeddings().embedding_dim)
        self.head = nn.Sequential(nn.Dropout(0.1), nn.Linear(encoder.config.hidden_size, OUTPUTS))
        nn.init.normal_(self.styles.weight, std=0.01)

    @property
    def piece_vectors(self) -> Tensor:
        return self.encoder.get_input_embeddings().weight

    def forward(self, pieces: Tensor, styles: Tensor, lengths: Tensor) -> Tensor:
        present = pieces > 0
        present[:, 0] = True
        counts = present.sum(1)  # [words]
        text = torch.repeat_interleave(lengths)  # [words]
        sizes = torch.zeros_like(lengths).index_add_(0, text, counts)  # [texts]
        columns = torch.arange(int(sizes.max()) + 2, device=pieces.device)
        inside = (columns > 0) & (columns <= sizes[:, None])  # [texts, columns]
        opening, closing = self.markers
        ids = torch.where(columns == 0, opening, closing).repeat(len(lengths), 1)
        ids[inside] = pieces[present]
        vectors = self.encoder.get_input_embeddings()(ids)
        vectors = vectors.index_put((inside,), self.styles(styles.repeat_interleave(counts)), accumulate=True)
        states = self.encoder(inputs_embeds=vectors, attention_mask=columns <= sizes[:, None] + 1).last_hidden_state
        return self.head(states[inside][counts.cumsum(0) - counts])  # [words, OUTPUTS]
