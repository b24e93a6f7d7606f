"""Making DeBERTa quick on short texts, with the same outputs."""

from functools import partial
from typing import Any

from torch import nn
from transformers.models.deberta_v2.modeling_deberta_v2 import (
    DebertaV2ForSequenceClassification,
    DisentangledSelfAttention,
)


def skip_unused_distances(model: nn.Module) -> None:
    """Score tokens against only the relative positions that a sentence has, and not against all 512.

    Those take over half of DeBERTa's time on reviews. Other models are left as they are.
    """
    for module in model.modules():
        if isinstance(module, DisentangledSelfAttention) and module.relative_attention:
            module.register_forward_pre_hook(partial(_narrow, module.pos_ebd_size), with_kwargs=True)


def finish_first_token_only(model: nn.Module) -> None:
    """Have a classifier's last layer, once it has attended, go on with the one token that is classified."""
    if isinstance(model, DebertaV2ForSequenceClassification):
        last = model.deberta.encoder.layer[-1].attention.output
        last.register_forward_pre_hook(lambda _, states: tuple(each[:, :1] for each in states))


def _narrow(
    whole_span: int, attention: DisentangledSelfAttention, arguments: tuple[Any, ...], options: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    span = attention.pos_ebd_size = min(whole_span, arguments[0].shape[1])
    return arguments, options | {"rel_embeddings": options["rel_embeddings"][whole_span - span : whole_span + span]}
