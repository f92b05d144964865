"""The fast encoder: two-way LSTMs over one vector a word."""

from collections.abc import Iterator
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from justirec.nn.hardware import best_dtype

# Texts of like length are padded into a block of about this many words, which stays in a CPU's cache.
_WORDS_A_BLOCK = {"cpu": 4096, "cuda": 65_536}
# oneDNN compiles its kernels anew for each shape, so a block's length and its number of texts are rounded up.
_ROUND_TEXTS = 4
# How many times as long as its first text a block's last may be.
_MOST_SPREAD = 1.5
_WORD_DROPOUT, _DROPOUT = 0.04, 0.15


class RecurrentEncoder(nn.Module):
    kind = "recurrent"
    # The most words in a window.
    window = 512

    def __init__(self, pieces: int, piece_width: int, widths: list[int]) -> None:
        """`widths` are those of the layers, both ways together. None is less than the one before."""
        super().__init__()
        self.config = {"kind": self.kind, "pieces": pieces, "piece_width": piece_width, "widths": widths}
        self.width, self.piece_width = widths[-1], piece_width
        self.pieces = nn.EmbeddingBag(pieces, piece_width, padding_idx=0, _weight=torch.zeros(pieces, piece_width))
        shapes = list(pairwise([piece_width, *widths]))
        self.rightward = nn.ModuleList(nn.LSTM(into, out // 2) for into, out in shapes)
        self.leftward = nn.ModuleList(nn.LSTM(into, out // 2) for into, out in shapes)

    @property
    def piece_vectors(self) -> Tensor:
        return self.pieces.weight

    def forward(self, pieces: Tensor, extras: Tensor, lengths: Tensor) -> Tensor:
        """[words, width], from each word's pieces and a vector to add to them."""
        words = self.pieces(pieces)
        if self.training:
            words = words * (torch.rand_like(words[:, :1]) > _WORD_DROPOUT)
        # Its matrices are too narrow for the training loop to choose bf16, but an LSTM is twice as fast in it.
        # Not on a GPU, where cuDNN would take fp16 instead.
        in_bf16 = self.training and words.is_cpu and best_dtype(words.device, self.width) == torch.bfloat16
        words = (words + extras).to(torch.bfloat16 if in_bf16 else self.rightward[0].weight_ih_l0.dtype)
        sizes, order = lengths.sort(stable=True)
        firsts = (lengths.cumsum(0) - lengths)[order]
        states, at = words.new_empty(len(words), self.width), 0
        for texts, steps in _blocks(sizes.tolist(), _WORDS_A_BLOCK[words.device.type]):
            spare = -texts % _ROUND_TEXTS
            starts, counts = (F.pad(one[at : at + texts], (0, spare)) for one in (firsts, sizes))
            with torch.autocast(words.device.type, torch.bfloat16, enabled=in_bf16):
                places, read = self._read(words, starts, counts, steps)
            states.index_copy_(0, places, read.to(states.dtype))
            at += texts
        return states

    def _read(self, words: Tensor, firsts: Tensor, lengths: Tensor, longest: int) -> tuple[Tensor, Tensor]:
        """The places in `words` of one block's words, and their states."""
        texts = len(lengths)
        step, text = torch.arange(longest, device=words.device)[:, None], torch.arange(texts, device=words.device)
        inside = step < lengths  # [steps, texts]
        # Each text is turned round within its own length, so padding comes last in both directions and changes nothing.
        turned = (torch.where(inside, lengths - 1 - step, step) * texts + text).flatten()
        places = torch.where(inside, firsts + step, 0)
        x = words.index_select(0, places.flatten())
        for layer, (rightward, leftward) in enumerate(zip(self.rightward, self.leftward, strict=True)):
            seen = x * F.dropout(torch.ones_like(x[:texts]), _DROPOUT).repeat(longest, 1) if self.training else x
            right = rightward(seen.view(longest, texts, -1))[0].flatten(0, 1)
            left = leftward(seen.index_select(0, turned).view(longest, texts, -1))[0].flatten(0, 1)
            both = torch.cat([right, left.index_select(0, turned)], dim=1)  # [steps * texts, width]
            x = both + F.pad(x, (0, both.shape[1] - x.shape[1])) if layer else both
        return places[inside], x.index_select(0, (step * texts + text)[inside])


def _blocks(lengths: list[int], words: int) -> Iterator[tuple[int, int]]:
    """For rising `lengths`: how many texts go into each block, and the length that they are padded to."""
    first = 0
    while first < len(lengths):
        last = first + 1
        while last < len(lengths):
            padded = (last + 1 - first) * lengths[last]
            is_full = padded > words or lengths[last] > _MOST_SPREAD * lengths[first] + _ROUND_TEXTS
            if is_full and (last - first) % _ROUND_TEXTS == 0:
                break
            last += 1
        unit = max(4, 2 ** (lengths[last - 1].bit_length() - 4))
        yield last - first, -(-lengths[last - 1] // unit) * unit
        first = last
