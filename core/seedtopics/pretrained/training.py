"""What every training loop shares: seeding, weight decay, mixed precision, and batches that fit in memory."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import nn

from seedtopics.pretrained.batching import ShrinkingBatches
from seedtopics.pretrained.hardware import Hardware, needing_memory


@contextmanager
def random_seed(seed: int, hardware: Hardware) -> Iterator[None]:
    """Seed torch's generators for the block, and leave the caller's as they were."""
    on_gpu = hardware.device.type != "cpu"
    with torch.random.fork_rng([hardware.device] if on_gpu else [], device_type=hardware.device.type):
        (torch.manual_seed if on_gpu else torch.default_generator.manual_seed)(seed)
        yield


@contextmanager
def one_thread() -> Iterator[None]:
    """For small layers. More threads gain a fifth on an idle machine, and on a busy one they wait for each other."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def decay_groups(parameters: Iterable[nn.Parameter], learning_rate: float, decay: float = 0.01) -> list[dict[str, Any]]:
    """AdamW's parameter groups, in which biases and normalisation weights don't decay."""
    listed = list(parameters)
    return [
        {"params": [p for p in listed if p.ndim > 1], "lr": learning_rate, "weight_decay": decay},
        {"params": [p for p in listed if p.ndim <= 1], "lr": learning_rate, "weight_decay": 0.0},
    ]


class Trainer:
    """AdamW. A batch that does not fit in memory is taken in parts, whose gradients add up to the whole's."""

    def __init__(self, groups: list[dict[str, Any]], hardware: Hardware, batch_rows: int) -> None:
        self.optimiser = torch.optim.AdamW(groups, fused=hardware.device.type != "mps")
        self._hardware = hardware
        self._scaler = torch.amp.GradScaler(hardware.device.type, enabled=hardware.dtype == torch.float16)
        self._shrinking = ShrinkingBatches(batch_rows)

    def step(self, mean_loss: Callable[[torch.Tensor], torch.Tensor], rows: torch.Tensor) -> None:
        """One update. `mean_loss` is given some of the batch's `rows`."""

        def accumulate(parts: list[slice]) -> None:
            self.optimiser.zero_grad()
            for part in parts:
                with self._hardware.autocast():
                    loss = mean_loss(rows[part])
                self._scaler.scale(loss * len(rows[part]) / len(rows)).backward()

        self._shrinking.run(len(rows), accumulate)
        # The first step makes the optimiser's state, which is twice the size of the weights.
        with needing_memory():
            self._scaler.step(self.optimiser)
        self._scaler.update()
