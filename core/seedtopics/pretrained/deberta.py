"""Making DeBERTa quick on short texts, with the same outputs."""

from functools import partial
from typing import Any

from torch import nn
from transformers.models.deberta_v2.modeling_deberta_v2 import DisentangledSelfAttention


def skip_unused_distances(model: nn.Module) -> None:
    """DeBERTa scores each token against all 512 relative positions, of which a sentence has a few dozen.

    That is over half of its time on reviews. Other models are left as they are.
    """
    for module in model.modules():
        if isinstance(module, DisentangledSelfAttention) and module.relative_attention:
            module.register_forward_pre_hook(partial(_narrow, module.pos_ebd_size), with_kwargs=True)


def _narrow(
    whole_span: int, attention: DisentangledSelfAttention, arguments: tuple[Any, ...], options: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    span = attention.pos_ebd_size = min(whole_span, arguments[0].shape[1])
    return arguments, options | {"rel_embeddings": options["rel_embeddings"][whole_span - span : whole_span + span]}
