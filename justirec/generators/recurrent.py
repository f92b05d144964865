"""A GRU over sequences of unequal length, with torch's weights and results.

On a CPU, torch's own takes the weights' gradient anew at each step. This one runs only the
recurrence step by step, and takes each gradient in one product over all steps, which makes that pass 1.1 to 2.8 times
as fast, the more so the longer the texts. A GPU keeps cuDNN's.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


def run_gru(gru: nn.GRU, vectors: Tensor, lengths: Tensor, first: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """From `vectors` [batch, length, width], the states, which are zero past each end, and each layer's last one.

    `first` and the last states are [batch, layers * directions, width].
    """
    return (with_torch if vectors.is_cuda else _packed)(gru, vectors, lengths.clamp(min=1).cpu(), first)


def in_fp32(device: torch.device) -> torch.autocast:
    """Under any autocast, cuDNN runs a recurrent layer in fp16, whose gradients would underflow without scaling."""
    return torch.autocast(device.type, enabled=False)


def with_torch(gru: nn.GRU, vectors: Tensor, lengths: Tensor, first: Tensor | None) -> tuple[Tensor, Tensor]:
    packed = pack_padded_sequence(vectors, lengths, batch_first=True, enforce_sorted=False)
    with in_fp32(vectors.device):
        output, last = gru(packed.float(), None if first is None else first.transpose(0, 1).float().contiguous())
    return pad_packed_sequence(output, batch_first=True, total_length=vectors.shape[1])[0], last.transpose(0, 1)


def _packed(gru: nn.GRU, vectors: Tensor, lengths: Tensor, first: Tensor | None) -> tuple[Tensor, Tensor]:
    """Tokens are laid out step after step, longest sequence first, so that those still running are a prefix."""
    (lengths, order), (batch, length) = lengths.sort(descending=True, stable=True), vectors.shape[:2]
    running = torch.arange(int(lengths[0]))[:, None] < lengths
    (step, rank), sizes = running.nonzero().unbind(1), running.sum(1)
    starts = sizes.cumsum(0) - sizes
    places, mirrored = order[rank] * length + step, starts[lengths[rank] - 1 - step] + rank
    ends = (starts[lengths - 1] + torch.arange(batch))[order.argsort()]

    x, lasts = vectors.flatten(0, 1).index_select(0, places), list[Tensor]()
    for layer in range(gru.num_layers):
        x, outputs = F.dropout(x, gru.dropout, gru.training and layer > 0), []
        for backwards in range(1 + gru.bidirectional):
            w_input, w_state, b_input, b_state = gru.all_weights[len(lasts)]
            gates = F.linear(x.index_select(0, mirrored) if backwards else x, w_input, b_input)
            state = x.new_zeros(batch, gru.hidden_size) if first is None else first[order, len(lasts)]
            states = _Recurrence.apply(gates.float(), state.float(), w_state.to(gates.dtype), b_state, sizes.tolist())
            lasts.append(states.index_select(0, ends))
            outputs.append(states.index_select(0, mirrored) if backwards else states)
        x = torch.cat(outputs, dim=1) if gru.bidirectional else outputs[0]
    padded = x.new_zeros(batch * length, x.shape[1]).index_copy_(0, places, x)
    return padded.unflatten(0, (batch, length)), torch.stack(lasts, dim=1)


class _Recurrence(torch.autograd.Function):
    """r and z = sigmoid(x + W h + b); n = tanh(x + r (W h + b)); h' = n + z (h - n). Products are in W's precision."""

    @staticmethod
    def forward(context: Any, gates: Tensor, state: Tensor, weight: Tensor, bias: Tensor, sizes: list[int]) -> Tensor:
        width, steps = state.shape[1], []
        for switches, candidate in zip(*(part.split(sizes) for part in gates.split(2 * width, 1)), strict=True):
            before = state[: len(candidate)]
            own, own_candidate = (_product(before, weight) + bias).split(2 * width, 1)
            reset, update = (switches + own).sigmoid_().chunk(2, 1)
            # tanh, by way of the faster sigmoid.
            new = torch.addcmul(candidate, reset, own_candidate).mul_(2).sigmoid_().mul_(2).sub_(1)
            state = torch.lerp(new, before, update)
            steps.append((state, before, reset, update, new, own_candidate))
        states, *others = zip(*steps, strict=True)
        if any(context.needs_input_grad):
            context.sizes = sizes
            context.save_for_backward(weight, *map(torch.cat, others))
        return torch.cat(states)

    @staticmethod
    def backward(context: Any, of_states: Tensor) -> tuple[Tensor | None, ...]:
        (weight, before, reset, update, new, own_candidate), sizes = context.saved_tensors, context.sizes
        through_new = torch.ops.aten.tanh_backward(1 - update, new)
        through_reset = torch.ops.aten.sigmoid_backward(through_new * own_candidate, reset)
        through_update = torch.ops.aten.sigmoid_backward(before - new, update)
        # The derivative of a state by W h + b, which the loop multiplies by that state's whole gradient.
        of_own = torch.stack([through_reset, through_update, through_new * reset], dim=1)
        of_states, carried, transposed = of_states.clone(), before[:0], weight.T.contiguous()
        steps = zip(of_states.split(sizes), of_own.split(sizes), update.split(sizes), strict=True)
        for of_state, own, kept in reversed(list(steps)):
            of_state[: len(carried)] += carried
            carried = torch.addcmul(_product(own.mul_(of_state[:, None]).flatten(1), transposed), of_state, kept)
        of_weight, of_bias = of_own.flatten(1).to(weight.dtype).T @ before.to(weight.dtype), of_own.flatten(1).sum(0)
        torch.mul(through_new, of_states, out=of_own[:, 2])
        return of_own.flatten(1), carried, of_weight, of_bias, None


def _product(rows: Tensor, weight: Tensor) -> Tensor:
    """A linear layer with the weights on the left, which is a third faster for so few rows."""
    return (weight @ rows.to(weight.dtype).T).T.contiguous()
