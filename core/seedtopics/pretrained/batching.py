"""Running a model over token sequences in batches of like length, which shrink if memory runs out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

import torch
from torch.nn.utils.rnn import pad_sequence

from seedtopics.errors import MEMORY_ADVICE, SeedtopicsError, is_out_of_memory
from seedtopics.pretrained.hardware import Hardware
from seedtopics.pretrained.memory import keep_memory_level

Tokens = Mapping[str, Sequence[Sequence[int]]]
Result = TypeVar("Result")


class ShrinkingBatches:
    """Splits work into parts of at most `rows` rows, which is halved whenever the device runs out of memory."""

    def __init__(self, rows: int) -> None:
        self.rows = rows

    def run(self, count: int, work: Callable[[list[slice]], Result]) -> Result:
        """Call `work` with the parts of `count` rows. It is called again from the start after running out."""
        while True:
            try:
                return work([slice(start, start + self.rows) for start in range(0, count, self.rows)])
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                self.rows = min(self.rows, count) // 2
                if not self.rows:
                    raise SeedtopicsError(f"The work ran out of memory on a single text; {MEMORY_ADVICE}") from error

    def map(self, forward: Callable[[slice], torch.Tensor], count: int) -> torch.Tensor:
        """`forward`'s outputs for `count` rows, on the CPU and without gradients."""
        with torch.no_grad():
            return self.run(count, lambda parts: torch.cat([forward(part).float().cpu() for part in parts]))


def length_sorted_batches(lengths: Sequence[int], max_tokens: int, pads: bool = True) -> Iterator[list[int]]:
    """Positions, shortest first, in batches that hold at most `max_tokens` once padded, or one sequence."""
    batch: list[int] = []
    for position in sorted(range(len(lengths)), key=lengths.__getitem__):
        is_full = (len(batch) + 1) * lengths[position] > max_tokens
        if batch and (is_full or (not pads and lengths[position] > lengths[batch[0]])):
            yield batch
            batch = []
        batch.append(position)
    if batch:
        yield batch


def pad_batch(tokens: Tokens, positions: Sequence[int], padding_id: int) -> dict[str, torch.Tensor]:
    return {
        name: pad_sequence(
            [torch.tensor(rows[position]) for position in positions],
            batch_first=True,
            padding_value=padding_id if name == "input_ids" else 0,
        )
        for name, rows in tokens.items()
    }


def run_batches(
    forward: Callable[[dict[str, torch.Tensor]], torch.Tensor],
    tokens: Tokens,
    padding_id: int,
    hardware: Hardware,
    on_batch: Callable[[float], None],
) -> torch.Tensor:
    """`forward`'s output for every sequence, in the given order. `on_batch` gets the share of tokens done."""
    keep_memory_level()
    lengths = [len(ids) for ids in tokens["input_ids"]]
    done, total = 0, sum(lengths)
    shrinking = ShrinkingBatches(len(lengths))
    order: list[int] = []
    outputs = []
    # Padding changes the rounding, and so lets a text's output depend on its batch. A GPU needs the full batches.
    for batch in length_sorted_batches(lengths, hardware.batch_tokens, pads=hardware.device.type != "cpu"):
        inputs = pad_batch(tokens, batch, padding_id)

        def forward_part(part: slice, inputs: dict[str, torch.Tensor] = inputs) -> torch.Tensor:
            return forward({name: rows[part].to(hardware.device) for name, rows in inputs.items()})

        outputs.append(shrinking.map(forward_part, len(batch)))
        order += batch
        done += sum(lengths[position] for position in batch)
        on_batch(done / total)
    return torch.cat(outputs)[torch.tensor(order).argsort()]
