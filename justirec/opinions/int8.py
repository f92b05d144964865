"""The fast network in int8, for a CPU. torch has no such LSTM, so this takes the steps itself, many texts at once."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from justirec.nn.int8 import MOST_STEPS, ROUNDED_ZERO, ZERO, Int8Linear, WordVectors
from justirec.opinions.network import OpinionNetwork
from justirec.opinions.recurrent import RecurrentEncoder
from justirec.segmenter.features import STYLES
from justirec.text.ragged import bounds_of, owners, ranges

# oneDNN compiles a kernel for each number of rows, so that is a multiple of the first, with so many leading bits.
_ROUND_TEXTS, _LEADING_BITS = 8, 5
# So many words' vectors stay in a CPU's cache.
_WORDS_AT_ONCE = 1024
# An LSTM's state is between -1 and 1.
_STATE_STEP = 1 / MOST_STEPS


class Int8Network:
    """As `OpinionNetwork`, but a word's state is bytes: those of every layer, side by side and not yet added up."""

    @torch.no_grad()
    def __init__(self, network: OpinionNetwork) -> None:
        encoder, extras = network.encoder, network.extras()
        assert isinstance(encoder, RecurrentEncoder)
        steps = (encoder.piece_vectors.abs().amax(0) + extras.abs().amax(0)).clamp(min=1e-6) / MOST_STEPS
        self.network, self.words = network, WordVectors(encoder.piece_vectors / steps, extras / steps + ROUNDED_ZERO)
        # Takes the bytes of the layers so far to their sum.
        adding = torch.zeros(0, 0)
        self.layers: list[list[_OneWay]] = []
        for both in zip(encoder.rightward, encoder.leftward, strict=True):
            self.layers.append([_OneWay(lstm, adding if self.layers else steps.diag()) for lstm in both])
            width = 2 * self.layers[-1][0].width
            adding = torch.hstack([F.pad(adding, (0, 0, 0, width - len(adding))), torch.eye(width) * _STATE_STEP])
        self.width = adding.shape[1]
        self.tags, self.aspects, self.opinions = (
            Int8Linear(head.weight @ adding, head.bias, 1) for head in (network.tags, network.aspects, network.opinions)
        )

    def __call__(self, pieces: Tensor, styles: Tensor, lengths: Tensor, conventions: Tensor) -> tuple[Tensor, Tensor]:
        extras = (conventions.repeat_interleave(lengths) * STYLES + styles).numpy()
        x = np.empty((len(extras), self.words.table.shape[1]), np.uint8)
        states = np.empty((len(x), self.width), np.uint8)
        for first in range(0, len(x), _WORDS_AT_ONCE):
            part = slice(first, first + _WORDS_AT_ONCE)
            x[part] = self.words(pieces[part].numpy(), extras[part]).numpy()
        edges, ways = _steps(lengths.numpy())
        filled = 0
        for layer in self.layers:
            for lstm, way in zip(layer, ways, strict=True):
                states[:, filled : filled + lstm.width] = lstm(x, edges, *way)
                filled += lstm.width
            x = states[:, :filled]
        return torch.from_numpy(states), _applied(self.tags, states).view(-1, 3, 3)

    def link(self, states: Tensor, aspects: Tensor, opinions: Tensor, pairs: Tensor) -> Tensor:
        one, other = (
            _span_means(head, states.numpy(), spans.numpy())
            for head, spans in ((self.aspects, aspects), (self.opinions, opinions))
        )
        return self.network.link_spans(one, other, aspects, opinions, pairs)


def _applied(head: Int8Linear, states: np.ndarray) -> Tensor:
    """In blocks of one size."""
    *whole, rest = torch.from_numpy(states).split(_WORDS_AT_ONCE)
    return torch.cat([*map(head, whole), head(F.pad(rest, (0, 0, 0, _WORDS_AT_ONCE - len(rest))))[: len(rest)]])


def _span_means(head: Int8Linear, states: np.ndarray, spans: np.ndarray) -> Tensor:
    lengths = spans[:, 1] - spans[:, 0]
    outputs, firsts = _applied(head, states[ranges(spans[:, 0], lengths)]), torch.from_numpy(bounds_of(lengths)[:-1])
    return F.embedding_bag(torch.arange(len(outputs)), outputs, firsts, mode="mean")


def _steps(lengths: np.ndarray) -> tuple[list[int], list[tuple[np.ndarray, np.ndarray]]]:
    """The edges of the steps' rows and, for each way, the rows in which each word is read and its state written.

    A step has a row for each text that has come so far, longest first. One more step takes the last states.
    """
    texts = np.bincount(lengths)[::-1].cumsum()[::-1]
    units = np.maximum(_ROUND_TEXTS, (1 << np.frexp(texts)[1]) >> _LEADING_BITS)
    edges = bounds_of(texts + -texts % units)
    text, place = owners(lengths), ranges(0, lengths)
    rank = np.argsort(np.argsort(-lengths, kind="stable"))[text]
    return edges.tolist(), [(edges[step] + rank, edges[step + 1] + rank) for step in (place, lengths[text] - 1 - place)]


class _OneWay:
    def __init__(self, lstm: nn.Module, reading: Tensor) -> None:
        """`reading` is the matrix from the bytes that it is given to what `lstm` takes."""
        of_input, of_state, *biases = lstm.parameters()
        self.width = of_state.shape[1]
        # 2 * sigmoid(x) = 1 + tanh(x / 2), so one tanh serves all four gates.
        halves = torch.tensor([0.5, 0.5, 1, 0.5]).repeat_interleave(self.width)
        weight = torch.cat([of_input @ reading, of_state * _STATE_STEP], dim=1)
        self.gates = Int8Linear(weight * halves[:, None], torch.add(*biases) * halves, 1)

    def __call__(self, x: np.ndarray, edges: list[int], read_at: np.ndarray, written_at: np.ndarray) -> np.ndarray:
        """Each word's state. Step t has the rows edges[t]:edges[t + 1], each a word and the state before it."""
        rows = np.empty((edges[-1], x.shape[1] + self.width), np.uint8)
        states = rows[:, x.shape[1] :]
        rows[read_at, : x.shape[1]], states[: edges[1]] = x, ZERO
        cell, zero = torch.zeros(edges[1], self.width), torch.tensor(ROUNDED_ZERO)
        state, texts = torch.empty_like(cell), 0
        for first, start, end in zip(edges, edges[1:], edges[2:], strict=False):
            if texts != end - start:
                texts = end - start
                cell, state = cell[:texts], state[:texts]
                cell_array, state_array = cell.numpy(), state.numpy()
            gates = self.gates(torch.from_numpy(rows[first : first + texts]))
            # torch's tanh takes ten times as long on processors that are not Intel's.
            np.tanh(gates.numpy(), out=gates.numpy())
            admit, keep, new, show = gates.chunk(4, 1)
            cell.addcmul_(cell, keep).lerp_(torch.addcmul(new, new, admit, out=state), 0.5)
            np.tanh(cell_array, out=state_array)
            torch.add(zero, state.addcmul_(state, show), alpha=MOST_STEPS / 2, out=state)
            states[start:end] = state_array
        return states[written_at]
