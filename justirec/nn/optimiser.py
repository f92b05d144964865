"""One optimiser step on a global batch, the same however that batch is shared among the workers."""

from typing import Any

import torch
from torch import Tensor, distributed, nn

from justirec.config import Schedule
from justirec.nn.hardware import best_dtype
from justirec.nn.recipe import Batch


def place() -> tuple[int, int]:
    """This worker's rank, and the number of workers."""
    return (distributed.get_rank(), distributed.get_world_size()) if distributed.is_initialized() else (0, 1)


class Optimiser:
    def __init__(self, model: nn.Module, schedule: Schedule, steps: int) -> None:
        self.schedule, self.steps, self.workers = schedule, steps, place()[1]
        self.model = (
            nn.parallel.DistributedDataParallel(model, gradient_as_bucket_view=True, forward_sync_buffers=False)
            if self.workers > 1
            else model
        )
        self.weights = [weight for weight in model.parameters() if weight.requires_grad]
        self.device = self.weights[0].device
        width = max(min(weight.shape) for weight in self.weights if weight.ndim == 2)
        self.in_bf16 = best_dtype(self.device, width) == torch.bfloat16
        groups: list[dict[str, Any]] = [
            {"params": [weight for weight in self.weights if weight.ndim > 1]},
            {"params": [weight for weight in self.weights if weight.ndim <= 1], "weight_decay": 0.0},
        ]
        self.adam = torch.optim.AdamW(groups, weight_decay=schedule.weight_decay, fused=True)

    def __call__(self, batch: Batch, done: int) -> Tensor:
        """`done` counts the steps before this one. Gives the summed loss, and what it was summed over."""
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.in_bf16):
            loss, count = self.model(**batch)
        totals = torch.stack([loss.detach().float(), count.float()])
        if self.workers > 1:
            distributed.all_reduce(totals)
        # DDP averages the workers' gradients, but their batches hold different numbers of tokens.
        (loss * self.workers / totals[1].clamp(min=1)).backward()
        nn.utils.clip_grad_norm_(self.weights, 1.0)
        for group in self.adam.param_groups:
            group["lr"] = self.schedule.learning_rate * self._pace(done)
        self.adam.step()
        self.adam.zero_grad()
        return totals

    def _pace(self, done: int) -> float:
        warmup = max(1, self.steps // 10)
        rising, falling = (done + 1) / warmup, max(1, self.steps - done) / max(1, self.steps - warmup)
        return min(rising, falling) if self.schedule.anneal else 1.0
