"""Changes to stored rows that a database migration and an archive's upgrade share. None may ever change."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load

Row = dict[str, Any]

# What a preset chose, in any release before runs recorded the analyst's own choices.
_FAST: dict[str, list[Any]] = {
    "split_run_ons": [True], "fine_tuning_epochs": [0], "pooling": ["mean"], "layers": ["last"],
    "calibration": ["whitening"], "zero_shot": ["similarity"], "seeded": ["corex"], "seeded_words": ["content"],
    "vae": ["correcting"], "schedule": [False], "omega": [0.8],
    "encoder": [
        "sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    ],
    "entailment_model": ["MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"],
}  # fmt: skip
_USUAL: dict[str, dict[str, list[Any]]] = {
    "fast": _FAST,
    "balanced": _FAST | {"zero_shot": ["reading"]},
    "thorough": _FAST | {
        "zero_shot": ["close_reading"], "entailment_model": ["MoritzLaurer/deberta-v3-large-zeroshot-v2.0"],
    },
    "paper": _FAST | {
        "split_run_ons": [False], "fine_tuning_epochs": [5], "pooling": ["tfidf"], "layers": ["all"],
        "calibration": ["flow"], "zero_shot": ["entailment"], "seeded_words": ["nouns_and_adjectives"],
        "vae": ["paper"], "schedule": [True], "omega": [0.5],
        "encoder": ["distilbert/distilbert-base-uncased", "FacebookAI/xlm-roberta-base"],
        "entailment_model": ["FacebookAI/roberta-large-mnli"],
    },
}  # fmt: skip
_STAND_INS = [("zero_shot", "similarity"), ("zero_shot", "none"), ("seeded_words", "content")]


def without_retired_stages(settings: Row) -> Row:
    """Return an analyst's settings without the text rules, and with the preset's backend for sampled entailment."""
    stages = (settings["stages"] or {}).items()
    kept = {name: choice for name, choice in stages if name != "text_rules" and choice != "sampled_entailment"}
    return settings | {"stages": kept or None}


def run_with_choices(run: Row, project: Row) -> Row:
    """Return a run's columns for its settings, with the choices that the defaults of its day do not explain."""
    used, chosen = run["settings_json"], without_retired_stages(project["settings_json"])
    own, usual = chosen | (chosen["stages"] or {}), _USUAL[used["preset"]]

    def choice(name: str, value: Any) -> Any:
        # What the run had no use for, or no way to follow in its language, says nothing of what was chosen.
        if value is None or (used["language"] != "en" and (name, value) in _STAND_INS):
            return own.get(name)
        return None if value in usual[name] and own.get(name) != value else value

    choices = used | {name: choice(name, used[name]) for name in ("omega", "encoder", "entailment_model")}
    stages = {name: choice(name, value) for name, value in without_retired_stages(used)["stages"].items()}
    choices["stages"] = {name: value for name, value in stages.items() if value is not None} or None
    stages = {"split_run_ons": False} | {name: value for name, value in used["stages"].items() if name != "text_rules"}
    return {"settings_json": used | {"stages": stages}, "choices_json": choices, "method": run["id"]}


def discovery_with_rows(inputs: Row, read: Callable[[str], bytes]) -> Row:
    """Return a discovery's inputs with the rows that it searched, in place of the run that left them untagged.

    `read` gives one of the project's files by its path.
    """
    inputs = {"rows": None, "filter": None, "ranker_weights": None} | inputs
    if run_id := inputs.pop("untagged_in"):
        inputs["filter"] = "those with no topic"
        # The topics stay even if the run is damaged. Only training a labeller reads the texts again.
        with suppress(OSError, SafetensorError):
            tags = load(read(f"runs/{run_id}/tags.safetensors"))
            answers = tags.get("answers", -1)
            tagged = np.where(answers == -1, tags["scores"] >= 0.5, answers == 1)
            inputs["rows"] = np.packbits(~tagged.any(axis=1)).tobytes().hex()
    return inputs


def roles_with_corrections(roles: Row) -> Row:
    """Return a file's roles with the order of day and month, and a rating's best end, as corrections."""
    roles, corrections = dict(roles), dict[str, Row]()
    if (day_first := roles.pop("day_first", None)) is not None and roles.get("date"):
        corrections[roles["date"]] = {"day_first": day_first}
    if roles.pop("low_rating_is_best", False) and roles.get("rating"):
        corrections[roles["rating"]] = {"low_is_best": True}
    return roles | {"id": None, "corrections": corrections}
