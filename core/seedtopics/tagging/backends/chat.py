"""A chat model reads every text for every topic, and similarity ranks the texts that it treats alike."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from seedtopics.tagging.backends.protocol import Ask, Tensors, ZeroShotBackend
from seedtopics.tagging.backends.shortlist import prior_of, shortlist_of
from seedtopics.tagging.heads import Head, shipped_head

if TYPE_CHECKING:
    from torch import Tensor

# Not fitted, since every analyst has another model. At the preset's γ and ω no prior overturns a verdict, and at
# others it decides which verdicts give way first.
_WEIGHTS = {"constant": -0.4, "prior": 1.4, "verdict": 3.0}


class ChatReading(ZeroShotBackend):
    title = "A chat model"
    asks_chat_model = True

    def head(self, reader: str | None) -> Head:
        return replace(shipped_head("plain"), backend="chat", weights=_WEIGHTS)

    def views(self, head: Head, saved: Tensors, views: Tensors, centred: Tensor, ask: Ask) -> dict[str, Tensor]:
        shortlist = shortlist_of(head)
        prior = prior_of(shortlist, views)
        verdicts = ask(prior.new_ones(prior.shape))
        return {"prior": (prior / shortlist.prior_unit).tanh(), "verdict": verdicts / shortlist.verdict_unit}
