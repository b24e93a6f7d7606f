"""What a reader must be told wherever checks or labels measure the tagger."""

from collections.abc import Mapping

from seedtopics.analysis.accuracy.truth import Truth

SPOT_CHECK_CAVEAT = (
    "A spot check's precision takes in the tags that were answered one by one. It is answered knowing that its texts "
    "are tagged, which tends to flatter the tagger."
)
# A text's weight is worth a word from here up.
_HEAVY = 1.5


def caveats(truth: Truth, tuned_on: Mapping[str, int] | None) -> list[str]:
    return [*tuning_caveat(tuned_on), *suggestion_caveats(truth), *weighting_caveat(truth)]


def tuning_caveat(tuned_on: Mapping[str, int] | None) -> list[str]:
    """`tuned_on` counts texts by `Truth.source`, and is None where it was not recorded."""
    if tuned_on is None:
        return ["Possibly tuned: if γ, ω or thresholds were chosen on these texts, figures on them flatter the tagger."]
    texts = " and ".join(f"{count:,} {source}" for source, count in tuned_on.items())
    flatter = "Figures on those flatter the tagger, and may rise while it gets worse on other texts."
    return [f"Tuned: γ, ω or thresholds were chosen with {texts} texts in view. {flatter}"] if tuned_on else []


def suggestion_caveats(truth: Truth) -> list[str]:
    flatters = "People tend to accept them, which flatters the tagger."
    notes = []
    if truth.suggested:
        were = "was" if truth.suggested == 1 else "were"
        notes.append(
            f"{truth.suggested:,} of the {len(truth):,} audited texts {were} answered with suggestions on show."
        )
    if truth.unrecorded:
        texts = "text" if truth.unrecorded == 1 else "texts"
        notes.append(f"For {truth.unrecorded:,} audited {texts}, it is not recorded whether suggestions were on show.")
    return [" ".join([*notes, flatters])] if notes else []


def weighting_caveat(truth: Truth) -> list[str]:
    if not (heavy := int((truth.weights >= _HEAVY).sum())):
        return []
    which = "One audited text is" if heavy == 1 else f"{heavy:,} audited texts are"
    return [
        f"{which} in several rows of the data. Such a text is checked once, and counts as often as a random sample "
        f"would have drawn it: here up to {truth.weights.max():.1f} times."
    ]
