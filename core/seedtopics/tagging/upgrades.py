"""What models of earlier format versions need: a step up to each next version, and the scoring of retired backends.

A step changes a model's description, which has its arrays under "tensors". The numbers here are those that the
earlier releases had in their code, so none may ever change.
"""

from typing import TYPE_CHECKING, Any

import numpy as np

from seedtopics.tagging.backends.protocol import Ask, Tensors, ZeroShotBackend
from seedtopics.tagging.backends.shortlist import attend, shortlist_of
from seedtopics.tagging.heads import Head

if TYPE_CHECKING:
    from torch import Tensor

_SCALES = {
    "pooling_softness": 0.25, "weak_certainty": 0.98, "no_evidence": -10, "bare_seed": 4, "always": 12, "unread": -8,
    "enough_topics": 4, "name_sharpness": 20, "no_topic_cosine": 0.25, "vae_width": 128,
}  # fmt: skip
_SHORTLIST = {
    "plain_bar": -3.5, "sided_bar": -4, "fade": 0.5, "most_topics": 6, "breadth": 0.8, "slight_polarity": 1.5,
    "full_polarity": 3.5, "verdict_unit": 4, "prior_unit": 3,
}  # fmt: skip
_PRIOR_VIEWS = (
    "constant", "hit", "name hit", "hit in a small file", "miss", "miss among few topics", "usage", "probe",
    "probe of a hit", "name margin of a miss", "usage margin of a miss", "name share", "word lead",
)  # fmt: skip


class _SampledEntailment(ZeroShotBackend):
    """Scores with the regression that carried a sample's verdicts to all other sentences. None is fitted any more."""

    title = "Entailment on a sample"
    stand_in = "similarity"

    def saves(self, topics: int, width: int) -> dict[str, tuple[int, ...]]:
        return {"heads": (topics, 4 + width)}

    def views(self, head: Head, saved: Tensors, views: Tensors, centred: "Tensor", ask: Ask) -> dict[str, "Tensor"]:
        import torch

        from seedtopics.tagging.similarity.lexicon import lead_over_rivals

        regressed = [views["constant"], views["hit"], views["name margin"], (views["usage"] + views["probe"]) / 2]
        from_views = (5 * torch.stack(regressed, dim=2) * saved["heads"][:, :4]).sum(dim=2)
        entailment = from_views + centred @ saved["heads"][:, 4:].T
        return {"entailment": entailment, "entailment lead": lead_over_rivals(entailment)}


class _GeneralReading(ZeroShotBackend):
    """Scores with the further views that readers needed before we trained our own. None is fitted any more."""

    title = "Reading by a general model"
    stand_in = "similarity"
    reads_new_texts = True

    def saves(self, topics: int, width: int) -> dict[str, tuple[int, ...]]:
        return {"bars": (topics,), "praise": (topics,), "rivalry": (topics, topics), "likeness": (topics, width + 1)}

    def views(self, head: Head, saved: Tensors, views: Tensors, centred: "Tensor", ask: Ask) -> dict[str, "Tensor"]:
        from torch.nn.functional import pad

        from seedtopics.tagging.similarity.views import margin

        prior, attention = attend(shortlist_of(head), saved["bars"], views)
        verdict, praise = ask(attention).clamp(-8, 4) / 4, saved["praise"].expand_as(prior)
        likeness, unnamed = (
            pad(centred, (0, 1), value=3) @ saved["likeness"].T,
            1 - views["name hit"] * (1 - praise.abs()),
        )
        surest, rivals = verdict.topk(min(6, verdict.shape[1]), dim=1)
        leads = saved["rivalry"][rivals] * (surest[:, :, None] - verdict[:, None, :]).clamp(0, 2)
        return {
            "prior": (prior / 3).tanh(),
            "word lead of a miss": (1 - views["hit"]) * views["word lead"],
            "verdict": verdict,
            "side": praise.abs(),
            "praise": praise,
            "verdict on a side": praise.abs() * verdict,
            "rival's lead": unnamed * leads.amax(dim=1),
            "likeness": likeness.tanh(),
            "denied hit": unnamed * views["hit"] * (4 * verdict / -3 - 1).clamp(0, 1),
            "likeness on a side": praise.abs() * likeness.tanh(),
            "likeness margin": unnamed * margin(likeness),
        }


RETIRED_BACKENDS: dict[str, ZeroShotBackend] = {
    "sampled_entailment": _SampledEntailment(),
    "general_reading": _GeneralReading(),
}


def _name_the_views(stored: dict[str, Any]) -> None:
    """List the views, which were the same in every model. Without sampled entailment, the last two were always 0."""
    views = ["constant", "hit", "miss", "usage", "probe", "probe of a hit", "name margin", "usage margin", "word lead"]
    tensors, stages = stored["tensors"], stored["settings"]["stages"]
    heads, weights = tensors.pop("similarity.heads"), tensors.pop("similarity.weights")
    tensors |= {f"zero_shot.{name}": tensors.pop(name) for name in list(tensors) if name.startswith("similarity.")}
    if stages["zero_shot"] == "sampled_entailment":
        views, tensors["zero_shot.saved.heads"] = [*views, "entailment", "entailment lead"], heads
    tensors["zero_shot.weights"] = np.r_[weights[: len(views)], 1]
    tensors["correction.view_weights"] = np.pad(tensors["correction.view_weights"][:, : len(views)], ((0, 0), (0, 1)))
    stages["split_run_ons"] = False
    stored |= {"views": [*views, "hit in a small file"], "pooling_softness": 0.25}


def _carry_the_head(stored: dict[str, Any]) -> None:
    """Write out the head, whose weights were tensors and whose scales were constants."""
    tensors, stages = stored["tensors"], stored["settings"]["stages"]
    stages.pop("text_rules", None)
    stored["head"] = head = {
        "backend": (backend := stages["zero_shot"]),
        "weights": dict(zip(stored.pop("views"), tensors.pop("zero_shot.weights").tolist(), strict=True)),
        "scales": _SCALES | {"pooling_softness": stored.pop("pooling_softness")},
        "wordings": ["This example is about $name."] if backend == "entailment" else [],
    }
    if backend in ("reading", "close_reading"):
        prior = dict(zip(_PRIOR_VIEWS, tensors.pop("zero_shot.saved.prior").tolist(), strict=True))
        head["shortlist"] = _SHORTLIST | {"prior": prior}
        head["wordings"] = ["$description", "This text is about $name."]
        head["most_wordings"] = 2 if backend == "reading" else 1
        tensors["zero_shot.saved.likeness"] = tensors.pop("zero_shot.saved.heads")
    stored.setdefault("revisions", {})


def _retire_general_reading(stored: dict[str, Any]) -> None:
    """Name the backend that has a general reader's views. A miss counted the same in every language."""
    tensors = stored["tensors"]
    tensors["zero_shot.similarity.foreign_coverage"] = tensors["zero_shot.similarity.coverage"]
    if stored["head"].get("shortlist"):
        stored["head"]["backend"] = "general_reading"


UPGRADES = [_name_the_views, _carry_the_head, _retire_general_reading]
