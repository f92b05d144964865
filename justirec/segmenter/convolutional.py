"""The fast tagger: dilated convolutions over one vector a word, with no padding and no length limit."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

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
        x = words.new_zeros(len(words) + apart * len(lengths), words.shape[1]).index_copy_(0, rows, words)
        is_word = x.new_zeros(len(x), 1).index_fill_(0, rows, 1)
        for dilation, norm, convolution in zip(self.dilations, self.norms, self.convolutions, strict=True):
            middle = norm(x) * is_word
            edge = middle.new_zeros(dilation, middle.shape[1])
            before, after = torch.cat([edge, middle[:-dilation]]), torch.cat([middle[dilation:], edge])
            x = x + F.relu(convolution(torch.cat([before, middle, after], dim=1)), inplace=True)
        return self.head(x.index_select(0, rows))  # [words, OUTPUTS]
