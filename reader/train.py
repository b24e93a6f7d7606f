"""Train a reader's adapter on the examples, and score it on the held-out domains. Run again, it resumes."""

import argparse
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import torch
from examples import FOLDER, HELD_OUT, Pair, read_domains
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save_file
from sklearn.metrics import average_precision_score, f1_score
from torch.nn.functional import binary_cross_entropy_with_logits

from seedtopics.folders import writing
from seedtopics.hashing import content_hash
from seedtopics.pretrained.batching import length_sorted_batches, pad_batch
from seedtopics.pretrained.defaults import REVISIONS
from seedtopics.pretrained.entailment import EntailmentModel
from seedtopics.pretrained.hardware import best_hardware
from seedtopics.pretrained.hub import model_folder
from seedtopics.pretrained.training import Trainer, random_seed
from seedtopics.progress import ignore_progress

_RANK, _LEARNING_RATE, _WARM_UP_SHARE = 32, 4e-4, 0.04
# The lowest layers are left alone, which saves a fifth of the time.
_FIRST_LAYER = 3
_BATCH_TOKENS = 800
# Some labels are wrong, so a target is this far from 0 or 1.
_DOUBT = 0.02
_STEPS_A_CHECKPOINT = 100


def with_adapter(reader: EntailmentModel, base: str) -> Any:
    """Give the reader's model an untrained adapter, and return the wrapped model."""
    model, (entailment, opposite) = reader.model, reader.labels
    # A topic that is absent is neutral as often as it is contradicted, so the two start as one.
    others = [label for label in range(model.config.num_labels) if label != entailment]
    for tensor in (model.classifier.weight, model.classifier.bias):
        tensor[opposite] = tensor[others].mean(dim=0)
    config = LoraConfig(
        task_type="SEQ_CLS",
        revision=REVISIONS.get(base),
        r=_RANK,
        lora_alpha=_RANK,
        target_modules=["query_proj", "key_proj", "value_proj", "dense"],
        layers_to_transform=list(
            range(min(_FIRST_LAYER, model.config.num_hidden_layers - 1), model.config.num_hidden_layers)
        ),
        modules_to_save=["pooler"],
    )
    adapted = get_peft_model(model, config)
    config.base_model_name_or_path = base
    for parameter in adapted.parameters():
        if parameter.requires_grad:
            parameter.data = parameter.data.float()
    return adapted.eval()


def train(reader: EntailmentModel, adapted: Any, pairs: Sequence[Pair], checkpoint: Path) -> None:
    """Train for one pass without dropout, from the checkpoint if there is one."""
    tokens, hardware = reader.tokenize([p.sentence for p in pairs], [p.statement for p in pairs]), reader.hardware
    targets = torch.tensor([1 - _DOUBT if pair.holds else _DOUBT for pair in pairs])
    batches = list(length_sorted_batches(list(map(len, tokens["input_ids"])), _BATCH_TOKENS))
    Random(0).shuffle(batches)
    trained = {name: parameter for name, parameter in adapted.named_parameters() if parameter.requires_grad}
    trainer, done = Trainer([{"params": list(trained.values()), "weight_decay": 0.0}], hardware, _BATCH_TOKENS), 0
    if checkpoint.is_file():
        done, weights, optimiser = torch.load(checkpoint, weights_only=True)
        adapted.load_state_dict(weights, strict=False)
        trainer.optimiser.load_state_dict(optimiser)
    usual_size, started = len(pairs) / len(batches), time.monotonic()

    def mean_loss(weight: float, rows: torch.Tensor) -> torch.Tensor:
        batch = pad_batch(tokens, rows.tolist(), reader.tokenizer.pad_token_id)
        verdicts = reader.forward({name: tensor.to(hardware.device) for name, tensor in batch.items()})
        return weight * binary_cross_entropy_with_logits(verdicts, targets[rows].to(hardware.device))

    for step, batch in enumerate(batches[done:], start=done + 1):
        share = step / (len(batches) + 1)
        trainer.optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min(share / _WARM_UP_SHARE, 1 - share)
        # Otherwise a pair would count for more in a batch of a few long ones.
        trainer.step(partial(mean_loss, len(batch) / usual_size), torch.tensor(batch))
        if step % _STEPS_A_CHECKPOINT == 0:
            with writing(checkpoint) as scratch:
                torch.save((step, trained, trainer.optimiser.state_dict()), scratch)
            print(f"Step {step} of {len(batches)}, after {time.monotonic() - started:.0f} s", flush=True)


def score(reader: EntailmentModel, pairs: Sequence[Pair]) -> str:
    sentences, statements, holds = zip(*pairs, strict=True)
    with reader.hardware.autocast():
        verdicts = reader.log_odds(sentences, statements, lambda share: None)
    precision, f1 = average_precision_score(holds, verdicts), f1_score(holds, verdicts > 0)
    return f"{len(pairs):,} held-out pairs: average precision {100 * precision:.1f}, F1 {100 * f1:.1f}"


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", help="a DeBERTa entailment model, by name or folder")
    parser.add_argument("out", type=Path, help="the adapter's folder")
    parser.add_argument("--examples", type=Path, default=FOLDER)
    parser.add_argument("--most-pairs", type=int, help="train on a sample, for a trial")
    given, random = parser.parse_args(argv), Random(0)
    training, held_out = list[Pair](), list[Pair]()
    for domain in read_domains(given.examples):
        (held_out if domain.name in HELD_OUT else training).extend(domain.pairs(random))
    random.shuffle(training)
    training = training[: given.most_pairs]
    reader = EntailmentModel(model_folder(given.base, ignore_progress), best_hardware())
    with random_seed(0, reader.hardware):
        adapted = with_adapter(reader, given.base)
    checkpoint = given.out / f"{content_hash(given.base, training)}.checkpoint"
    print(f"Training on {len(training):,} pairs", flush=True)
    train(reader, adapted, training, checkpoint)
    weights = get_peft_model_state_dict(adapted, save_embedding_layers=False)
    with writing(given.out / "adapter_model.safetensors") as scratch:
        save_file({name: tensor.half().cpu() for name, tensor in weights.items()}, scratch)
    adapted.peft_config["default"].save_pretrained(given.out)
    checkpoint.unlink(missing_ok=True)
    print(score(reader, held_out))


if __name__ == "__main__":
    main()
