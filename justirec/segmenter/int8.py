"""The fast tagger in int8, for a CPU."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from justirec.nn.int8 import ROUNDED_ZERO, ZERO, Int8Convolution, WordVectors, norm_steps
from justirec.nn.linear import linear
from justirec.segmenter.convolutional import ConvolutionalTagger
from justirec.text.ragged import owners

# oneDNN compiles a kernel for each number of rows and each dilation.
_ROUND_ROWS = 256


class Int8Tagger:
    @torch.no_grad()
    def __init__(self, tagger: ConvolutionalTagger) -> None:
        self.words, self.head = WordVectors(tagger.piece_vectors, tagger.styles.weight), tagger.head
        self.apart, self.layers = max(tagger.dilations), []
        for dilation, norm, dense in zip(tagger.dilations, tagger.norms, tagger.convolutions, strict=True):
            gain, shift, weight, bias = (*norm.parameters(), *dense.parameters())
            steps = norm_steps(gain, shift)
            convolution = Int8Convolution(weight.view(len(weight), 3, -1), bias, steps, dilation)
            self.layers.append((gain / steps, shift / steps + ROUNDED_ZERO, dilation, convolution))

    def __call__(self, pieces: Tensor, styles: Tensor, lengths: Tensor) -> Tensor:
        """As `ConvolutionalTagger`."""
        apart, rows = self.apart, np.arange(len(styles)) + self.apart * owners(lengths.numpy())
        size = -(-(rows[-1] + 1) // _ROUND_ROWS) * _ROUND_ROWS
        word = np.full(size, -1)
        word[rows] = np.arange(len(rows))
        x, gaps = self.words(pieces.numpy()[word], styles.numpy()[word]), apart + np.flatnonzero(word < 0)
        padded = np.full((size + 2 * apart, x.shape[1]), ZERO, np.uint8)
        for gain, shift, dilation, convolution in self.layers:
            padded[apart:-apart] = F.layer_norm(x, gain.shape, gain, shift).numpy()
            padded[gaps] = ZERO
            x += convolution(torch.from_numpy(padded[apart - dilation : apart + size + dilation]))
        return linear(self.head[0](x), *self.head[1].parameters()).index_select(0, torch.from_numpy(rows))
