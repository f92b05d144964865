"""The fast tagger: dilated convolutions over one vector a word, with no padding and no length limit."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from justirec.nn.linear import ROUND_ROWS, linear
from justirec.segmenter.features import OUTPUTS, STYLES


class ConvolutionalTagger(nn.Module):
    window = 1024

    def __init__(self, pieces: int, width: int, dilations: list[int]) -> None:
        super().__init__()
        self.config = {"tagger": "convolutional", "pieces": pieces, "width": width, "dilations": dilations}
        self.dilations = dilations
        self.pieces = nn.EmbeddingBag(pieces, width, mode="mean", padding_idx=0, _weight=torch.zeros(pieces, width))
        self.styles = nn.Embedding(STYLES, width)
        self.dropout = nn.Dropout(0.1)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in dilations)
        self.convolutions = nn.ModuleList(nn.Linear(3 * width, width) for _ in dilations)
        self.head = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, OUTPUTS))
        nn.init.normal_(self.styles.weight, std=0.3)

    @property
    def piece_vectors(self) -> Tensor:
        return self.pieces.weight

    def forward(self, pieces: Tensor, styles: Tensor, lengths: Tensor) -> Tensor:
        # Texts lie end to end. Rows of zeros between them, as many as the widest dilation, keep them apart.
        apart = max(self.dilations)
        rows = torch.arange(len(styles), device=styles.device) + apart * torch.repeat_interleave(lengths)
        words = self.dropout(self.pieces(pieces) + self.styles(styles))  # [words, width]
        size = len(words) + apart * len(lengths)
        x = words.new_zeros(size + -size % ROUND_ROWS, words.shape[1]).index_copy_(0, rows, words)
        # The sum stays in fp32, whatever the convolutions are in.
        dtype = next(self.convolutions.parameters()).dtype
        is_word = x.new_zeros(len(x), 1, dtype=dtype).index_fill_(0, rows, 1)
        for dilation, norm, convolution in zip(self.dilations, self.norms, self.convolutions, strict=True):
            padded = F.pad(norm(x).to(dtype) * is_word, (0, 0, dilation, dilation))
            around = torch.cat([padded[: len(x)], padded[dilation:-dilation], padded[2 * dilation :]], dim=1)
            x = x + F.relu(linear(around, *convolution.parameters()), inplace=True)
        return self.head(x.index_select(0, rows))  # [words, OUTPUTS]
