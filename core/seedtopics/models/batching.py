"""Running a model over token sequences in batches of like length."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import torch
from torch.nn.utils.rnn import pad_sequence

from seedtopics.models.hardware import Hardware

Tokens = Mapping[str, Sequence[Sequence[int]]]


def length_sorted_batches(lengths: Sequence[int], max_tokens: int) -> Iterator[list[int]]:
    """Positions, shortest first, in batches that hold at most `max_tokens` once padded, or one sequence."""
    batch: list[int] = []
    for position in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[position] > max_tokens:
            yield batch
            batch = []
        batch.append(position)
    if batch:
        yield batch


def run_batches(
    forward: Callable[[dict[str, torch.Tensor]], torch.Tensor],
    tokens: Tokens,
    padding_id: int,
    hardware: Hardware,
    on_batch: Callable[[float], None],
) -> torch.Tensor:
    """`forward`'s output for every sequence, in the given order. `on_batch` gets the share of tokens done."""
    lengths = [len(ids) for ids in tokens["input_ids"]]
    done, total = 0, sum(lengths)
    order: list[int] = []
    outputs = []
    for batch in length_sorted_batches(lengths, hardware.batch_tokens):
        inputs = {
            name: pad_sequence(
                [torch.tensor(rows[position]) for position in batch],
                batch_first=True,
                padding_value=padding_id if name == "input_ids" else 0,
            ).to(hardware.device)
            for name, rows in tokens.items()
        }
        with torch.no_grad():
            outputs.append(forward(inputs).float().cpu())
        order += batch
        done += sum(lengths[position] for position in batch)
        on_batch(done / total)
    return torch.cat(outputs)[torch.tensor(order).argsort()]
