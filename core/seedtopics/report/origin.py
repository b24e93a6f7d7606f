"""Where a report's tags came from, and what has changed since."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Self

import numpy as np

from seedtopics.listing import quoted
from seedtopics.rows.tagged import TaggedRows

SYNTHETIC_NOTE = (
    "This sample is synthetic: a language model wrote the reviews, and their topics and the audit that they come with "
    "are model-labelled."
)
_MOST_FILES_NAMED = 4


@dataclass(frozen=True)
class Origin:
    """Where tags came from: `method` for the appendix, `caveats` for the first page, and `tuned` for the accuracy."""

    method: Sequence[str] = ()
    caveats: Sequence[str] = ()
    tuned: Sequence[str] = ()
    thresholds: np.ndarray | None = None

    @classmethod
    def of_file(cls, rows: TaggedRows) -> Self:
        method = [f"The tags were read from “{rows.files[0].name}”, which does not record the model's settings."]
        if taught := int(rows.tags.taught.sum()):
            method.append(
                f"{taught:,} texts have a person's answers in place of tags, and scores that are free of those."
            )
        return cls(
            method, tuned=["The file does not record whether its settings were chosen with these texts in view."]
        )

    def with_sentiment(self, model: str, is_read: bool) -> Self:
        if is_read:
            return replace(self, method=[*self.method, f"Sentiment was read by {model_name(model)}."])
        unfinished = "The sentiment has not been read yet, so no plain subject is split into complaints and praise."
        return replace(self, caveats=[*self.caveats, unfinished])


def file_names(names: Sequence[str]) -> str:
    return quoted(names, _MOST_FILES_NAMED)


def model_name(name: str) -> str:
    """Return a model's name without its path, since a report is passed on."""
    return PurePath(name).name
