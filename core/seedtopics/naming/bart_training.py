"""Fine-tuning BART on weak labels, in a way that can be stopped and taken up again."""

import json
import math
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch.nn.functional import cross_entropy
from transformers import get_linear_schedule_with_warmup

from seedtopics.cache import content_key
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import writing
from seedtopics.naming.bart import DESCRIPTION, FORMAT_VERSION, bart_folder, load_bart, topic_text
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.pretrained.defaults import LARGE_BART, SMALL_BART
from seedtopics.pretrained.hardware import Hardware, best_hardware
from seedtopics.pretrained.hub import folder_identity
from seedtopics.pretrained.loading import saving
from seedtopics.pretrained.training import Trainer, decay_groups, random_seed
from seedtopics.progress import OnProgress, Progress

_CHECKPOINT = "checkpoint.safetensors"
_SECONDS_BETWEEN_CHECKPOINTS = 180
_WEIGHT_DECAY = _DROPOUT = _LABEL_SMOOTHING = 0.1
_WARM_UP_SHARE = 0.06
_MOST_TARGET_TOKENS = 64
# Its weights, their gradients and AdamW's state take 6 GB before the first batch.
_LARGE_BART_BYTES = 12 * 10**9
# A batch is this many labels of each of this many topics, so that a topic is encoded once for several labels.
_LABELS, _TOPICS = 8, 4


@dataclass(frozen=True)
class Recipe:
    """The paper's settings. Without a `base`, it is `default_bart`."""

    base: str | None = None
    dataset: str = "all"
    epochs: int = 2
    learning_rate: float = 3e-5
    seed: int = 0


def default_bart(hardware: Hardware) -> str:
    return LARGE_BART if hardware.gpu_bytes >= _LARGE_BART_BYTES else SMALL_BART


def train_bart(
    topics: Sequence[TopicTerms],
    targets: Sequence[Sequence[str]],
    recipe: Recipe,
    folder: Path,
    on_progress: OnProgress,
) -> None:
    """Write a labeller into `folder`. Called again after a stop, it goes on, and gives the same weights."""
    hardware = best_hardware()
    if recipe.epochs < 1 or not 0 < recipe.learning_rate < 1:
        raise SeedtopicsError("Training needs at least one epoch, and a learning rate between 0 and 1; check those.")
    base = recipe.base or default_bart(hardware)
    source = bart_folder(base, on_progress)
    on_progress(Progress("Loading BART", 0, 1))
    with random_seed(recipe.seed, hardware):
        tokenizer, model = load_bart(source, torch.float32, dropout=_DROPOUT, attention_dropout=_DROPOUT)
    hardware.place(model).train()
    # A few thousand labels have little to teach the table of word pieces, and freezing it saves time.
    model.get_input_embeddings().requires_grad_(False)
    learning = {name: weights for name, weights in model.named_parameters() if weights.requires_grad}
    trainer = Trainer(decay_groups(learning.values(), recipe.learning_rate, _WEIGHT_DECAY), hardware, _LABELS * _TOPICS)

    inputs, owners = [topic_text(topic) for topic in topics], np.repeat(np.arange(len(topics)), list(map(len, targets)))
    labels = [label for topic_targets in targets for label in topic_targets]
    ids = tokenizer(labels, truncation=True, max_length=_MOST_TARGET_TOKENS, split_special_tokens=True)["input_ids"]
    random = np.random.default_rng(recipe.seed)
    batches = [batch for _ in range(recipe.epochs) for batch in _batches(owners, np.array(list(map(len, ids))), random)]
    key = content_key(folder_identity(source), inputs, targets, asdict(recipe))
    checkpoint = _Checkpoint(folder / _CHECKPOINT, key, learning, trainer.optimiser)
    done, saved_at = checkpoint.restore(), time.monotonic()
    rates = get_linear_schedule_with_warmup(trainer.optimiser, math.ceil(_WARM_UP_SHARE * len(batches)), len(batches))
    mean_loss = partial(_loss, model, tokenizer, inputs, owners, ids)
    for step in range(done, len(batches)):
        try:
            on_progress(Progress("Training BART-TL", step, len(batches)))
        except BaseException:
            checkpoint.save(step)
            raise
        for group in trainer.optimiser.param_groups:
            group["lr"] = recipe.learning_rate * rates.lr_lambdas[0](step)
        with random_seed(recipe.seed + step, hardware):
            trainer.step(mean_loss, torch.from_numpy(batches[step]))
        if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
            checkpoint.save(step + 1)
            saved_at = time.monotonic()

    description = {"format_version": FORMAT_VERSION, **asdict(recipe), "base": base, "labels": sorted(set(labels))}
    (folder / DESCRIPTION).unlink(missing_ok=True)
    with saving(), writing(folder / DESCRIPTION) as scratch:
        model.half().save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        scratch.write_text(json.dumps(description, ensure_ascii=False, indent=1), encoding="utf-8")
    (folder / _CHECKPOINT).unlink(missing_ok=True)


def _batches(owners: np.ndarray, lengths: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
    """One epoch's rows. Labels of about one length go together, or the sentences would pad all the rest."""
    order = np.lexsort((lengths + 3 * random.random(len(lengths)), owners))
    runs = np.split(order, np.flatnonzero(np.diff(owners[order] * 2 + (lengths[order] > 16))) + 1)
    groups = [group for run in runs for group in np.array_split(run, math.ceil(len(run) / _LABELS))]
    groups.sort(key=lambda group: lengths[group].max() + 2 * random.random())
    batches = [np.concatenate(groups[start : start + _TOPICS]) for start in range(0, len(groups), _TOPICS)]
    return [batches[place] for place in random.permutation(len(batches))]


def _loss(
    model: Any, tokenizer: Any, inputs: list[str], owners: np.ndarray, ids: list[list[int]], rows: torch.Tensor
) -> torch.Tensor:
    distinct, places = np.unique(owners[rows.numpy()], return_inverse=True)
    topics = tokenizer(
        [inputs[topic] for topic in distinct], padding=True, split_special_tokens=True, return_tensors="pt"
    )
    mask = topics["attention_mask"].to(model.device)
    encoded = model.get_encoder()(topics["input_ids"].to(model.device), attention_mask=mask).last_hidden_state
    targets = torch.nn.utils.rnn.pad_sequence([torch.tensor(ids[row]) for row in rows], True, -100).to(model.device)
    with _projecting_once(model, encoded, torch.from_numpy(places).to(model.device)):
        states = model.get_decoder()(
            model.prepare_decoder_input_ids_from_labels(targets),
            encoder_hidden_states=encoded[places],
            encoder_attention_mask=mask[places],
            use_cache=False,
        ).last_hidden_state
    logits = model.lm_head(states[targets >= 0]) + model.final_logits_bias
    return cross_entropy(logits.float(), targets[targets >= 0], label_smoothing=_LABEL_SMOOTHING)


def _projecting_once(model: Any, encoded: torch.Tensor, places: torch.Tensor) -> ExitStack:
    """The decoder works out a topic's keys and values once, not for each of its labels."""
    hooks = ExitStack()
    for name, layer in model.named_modules():
        if name.endswith(("encoder_attn.k_proj", "encoder_attn.v_proj")):
            hooks.enter_context(layer.register_forward_pre_hook(lambda *_: encoded))
            hooks.enter_context(layer.register_forward_hook(lambda _, __, output: output.index_select(0, places)))
    return hooks


@dataclass(frozen=True)
class _Checkpoint:
    """The weights and the optimiser's state. One for other inputs, or a damaged one, is ignored."""

    path: Path
    key: str
    weights: dict[str, torch.nn.Parameter]
    optimiser: torch.optim.Optimizer

    def save(self, steps: int) -> None:
        tensors = {f"{name} weight": weights.detach() for name, weights in self.weights.items()}
        for name, weights in self.weights.items():
            tensors |= {f"{name} {part}": tensor for part, tensor in self.optimiser.state[weights].items()}
        with saving(), writing(self.path) as scratch:
            save_file(tensors, scratch, {"key": self.key, "steps": str(steps), "checksum": _checksum(tensors, steps)})

    def restore(self) -> int:
        """How many steps are done."""
        try:
            with safe_open(self.path, "pt") as file:
                about = file.metadata()
        except (FileNotFoundError, SafetensorError):
            return 0
        if about.get("key") != self.key or not about.get("steps", "").isdecimal():
            return 0
        tensors = load_file(self.path)
        if about.get("checksum") != _checksum(tensors, int(about["steps"])):
            return 0
        for stored, tensor in tensors.items():
            name, part = stored.split()
            if part == "weight":
                self.weights[name].data.copy_(tensor)
            else:
                self.optimiser.state[self.weights[name]][part] = tensor.to(self.weights[name].device, copy=True)
        return int(about["steps"])


def _checksum(tensors: dict[str, torch.Tensor], steps: int) -> str:
    return content_key(steps, {name: content_key(tensor.cpu().numpy()) for name, tensor in tensors.items()})
