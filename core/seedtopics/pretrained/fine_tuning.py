"""Fine-tuning an encoder on the user's texts by masked language modelling, as BERT-Flow-VAE does."""

import math
from functools import partial
from typing import Any

import torch
from torch import nn
from torch.nn.functional import cross_entropy
from transformers import AutoModelForMaskedLM, DataCollatorForLanguageModeling, get_linear_schedule_with_warmup

from seedtopics.errors import SeedtopicsError
from seedtopics.pretrained.batching import Tokens, pad_batch
from seedtopics.pretrained.encoder import Encoder
from seedtopics.pretrained.loading import load_model
from seedtopics.pretrained.training import Trainer, decay_groups, random_seed
from seedtopics.progress import OnProgress, Progress

_BATCH = 32
_MASKED_SHARE = 0.15
_WARM_UP_SHARE = 0.1
LOWER_RATE, UPPER_RATE = 1e-5, 1e-3
_NOT_MASKED = -100


def fine_tune(encoder: Encoder, tokens: Tokens, epochs: int, seed: int, on_progress: OnProgress) -> nn.Module:
    """A tuned copy of the encoder's model. Each epoch unfreezes more of it, from the top down."""
    with random_seed(seed, encoder.hardware):
        model = _load_with_head(encoder)
        blocks = blocks_from_bottom(model)
        trainer = Trainer(layerwise_groups(blocks), encoder.hardware, _BATCH)
        masker = DataCollatorForLanguageModeling(encoder.tokenizer, mlm_probability=_MASKED_SHARE)
        lengths = torch.tensor([len(ids) for ids in tokens["input_ids"]])
        per_epoch = math.ceil(len(lengths) / _BATCH)
        steps = epochs * per_epoch
        schedule = get_linear_schedule_with_warmup(trainer.optimiser, int(_WARM_UP_SHARE * steps), steps)

        def mean_loss(rows: torch.Tensor) -> torch.Tensor:
            batch = pad_batch(tokens, rows.tolist(), encoder.padding_id)
            ids, labels = masker.torch_mask_tokens(batch["input_ids"])
            return _masked_loss(model, *(t.to(encoder.hardware.device) for t in (ids, batch["attention_mask"], labels)))

        for epoch in range(epochs):
            unfreeze(blocks, (epoch + 1) / epochs)
            for step, rows in enumerate(_shuffled_batches(lengths), start=epoch * per_epoch):
                on_progress(Progress("Fine-tuning the encoder", step, steps))
                trainer.step(mean_loss, rows)
                schedule.step()
    return model.base_model.eval().requires_grad_(False)


def _load_with_head(encoder: Encoder) -> Any:
    if encoder.tokenizer.mask_token is None:
        raise SeedtopicsError("This encoder has no mask token, so it cannot be fine-tuned; choose a BERT-like one.")
    # A sentence encoder comes without the head, which then starts at random.
    model = load_model(AutoModelForMaskedLM, encoder.folder, may_lack="", dtype=torch.float32, use_safetensors=True)
    return encoder.hardware.place(model).train()


def blocks_from_bottom(model: Any) -> list[list[nn.Parameter]]:
    """The embeddings, then each layer. The prediction head goes with the top layer."""
    layers = next(module for module in model.base_model.modules() if isinstance(module, nn.ModuleList))
    blocks = [list(module.parameters()) for module in (model.base_model.embeddings, *layers)]
    placed = {id(parameter) for block in blocks for parameter in block}
    blocks[-1] += [parameter for parameter in model.parameters() if id(parameter) not in placed]
    return blocks


def layerwise_groups(blocks: list[list[nn.Parameter]]) -> list[dict[str, Any]]:
    """The embeddings and the lower half of the layers learn slowly, and the upper half quickly."""
    lower = math.ceil(len(blocks) / 2)
    rates = [LOWER_RATE] * lower + [UPPER_RATE] * (len(blocks) - lower)
    return [group for block, rate in zip(blocks, rates, strict=True) for group in decay_groups(block, rate)]


def unfreeze(blocks: list[list[nn.Parameter]], share: float) -> None:
    for depth, block in enumerate(reversed(blocks)):
        for parameter in block:
            parameter.requires_grad_(depth < share * len(blocks))


def _shuffled_batches(lengths: torch.Tensor) -> list[torch.Tensor]:
    """Texts of about the same length go together, which halves the padding."""
    batches = (lengths * (1 + torch.rand(len(lengths)) / 4)).argsort().split(_BATCH)
    return [batches[position] for position in torch.randperm(len(batches))]


def _masked_loss(model: Any, ids: torch.Tensor, mask: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    masked = labels != _NOT_MASKED
    # The head costs half as much as the rest of the model, so it sees the masked positions only.
    with model.base_model.register_forward_hook(partial(_keep_positions, masked)):
        logits = model(input_ids=ids, attention_mask=mask).logits[0]
    return cross_entropy(logits.float(), labels[masked], reduction="sum") / masked.sum().clamp(min=1)


def _keep_positions(positions: torch.Tensor, module: nn.Module, inputs: object, output: Any) -> None:
    output.last_hidden_state = output.last_hidden_state[positions][None]
