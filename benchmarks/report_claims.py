"""How often a report states a finding that is false, finds a planted one, and has intervals that hold the truth.

Each draw makes a file without any effect, difference or change, and one with one of each. A claim is a figure that the
report headlines. False claims are counted in both files, as the share of reports that have any of that kind.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from seedtopics import Codebook, Topic
from seedtopics.checks.answers import Check
from seedtopics.report.document import Report
from seedtopics.report.findings import Findings
from seedtopics.report.tidy import Figure
from seedtopics.rows.source_file import SourceFile
from seedtopics.rows.tagged import TaggedRows
from seedtopics.tables.reader import Table
from seedtopics.tables.roles import ColumnRoles
from seedtopics.tagging.tags import Tags
from seedtopics.text.corpus import text_keys

SHARES = {"Costly": 0.2, "Local": 0.15, "Rising": 0.1, "Sudden": 0.1, "Lookalike": 0.15, "Heavy": 0.3}
SHARES |= {"Common": 0.4, "Seldom": 0.05, "Rare": 0.02, "Rarest": 0.01}
NAMES, SITES = list(SHARES), ["North", "South", "East"]
# What may be claimed of the planted file. The first of each kind is what was planted for it.
PLANTED = {"driver": ["Costly"], "difference": ["Local"], "trend": ["Rising", "Sudden"], "recent": ["Sudden", "Rising"]}
_RECALL, _FALSE_TAGS = 0.75, 0.25


@dataclass(frozen=True)
class Setting:
    """`audit` counts the audited texts. Where there are any, Lookalike is also given to some of Costly's texts."""

    texts: int = 1500
    is_skewed: bool = False
    is_weighted: bool = False
    is_noisy: bool = False
    audit: int = 0
    is_repeated: bool = False

    @property
    def scale(self) -> float:
        """What the planted sizes are multiplied by, so that they are neither plain nor hopeless."""
        return float(np.sqrt(1500 / self.texts))


SETTINGS = {
    "plain": Setting(),
    "mostly five stars": Setting(is_skewed=True),
    "weights that go with a topic": Setting(is_weighted=True),
    "noisy tags": Setting(is_noisy=True),
    "noisy tags, 400 audited of 3,000": Setting(3000, is_noisy=True, audit=400),
    "noisy tags, 150 audited of 300": Setting(300, is_noisy=True, audit=150),
    "repeated rows": Setting(is_repeated=True),
    "150 texts": Setting(150, is_skewed=True),
}


@dataclass(frozen=True)
class Truth:
    """`chances` are (texts, topics), and `effect` is Costly's on the rating."""

    chances: np.ndarray
    effect: float
    sites: np.ndarray

    def of(self, figure: Figure) -> float | None:
        """Return the true value of a topic's share, overall or at a site, or of its effect."""
        if figure.topic not in NAMES:
            return None
        if figure.figure == "effect":
            return self.effect * (figure.topic == "Costly")
        if figure.figure == "share" and figure.by in ("", "group"):
            rows = self.sites == figure.value if figure.by else slice(None)
            return float(self.chances[rows, NAMES.index(figure.topic)].mean())
        return None


def made_up(setting: Setting, is_planted: bool, random: np.random.Generator) -> tuple[Findings, Truth]:
    count, size = setting.texts, setting.scale * is_planted
    days, sites = random.integers(365, size=count), random.choice(SITES, count)
    chances = np.tile(list(SHARES.values()), (count, 1))
    chances[:, 1] += 0.08 * size * (sites == "North")
    chances[:, 2] += 0.12 * size * days / 365
    chances[:, 3] += 0.2 * size * (days >= 334 if setting.texts >= 1500 else days >= 273)
    # Heavy's texts are drawn less often than they occur, which their weights make up for.
    drawn = chances / np.where((np.array(NAMES) == "Heavy") & setting.is_weighted, 4 - 3 * chances, 1)
    has = random.random(chances.shape) < drawn
    effect = -0.25 * size
    usual = [0.02, 0.01, 0.02, 0.05, 0.9] if setting.is_skewed else [0.1, 0.15, 0.25, 0.3, 0.2]
    stars, lost = random.choice(np.arange(1, 6), count, p=usual), usual @ np.arange(5)
    stars = np.where(has[:, 0] & (random.random(count) < -effect / lost), 1, stars)
    texts = [f"This is all that visitor number {row:05} had to tell us about the day." for row in range(count)]
    table = {"text": texts, "date": np.datetime64("2025-01-01") + days, "rating": stars, "group": sites}
    if setting.is_weighted:
        table["weight"] = (np.where(has[:, 5], 4, 1) * random.lognormal(0, 0.3, count)).round(3)
    rows = np.arange(count)
    if setting.is_repeated:
        rows = np.r_[rows, rows[: count // 2], np.zeros(25, dtype=int)]
    checks = [Check(texts[row], dict(zip(NAMES, has[row].tolist(), strict=True))) for row in range(setting.audit)]
    tagged = _tagged_rows(pd.DataFrame(table).iloc[rows], _tags(has, setting, random)[rows])
    return Findings(tagged, checks=checks, compare_by=["group"]), Truth(chances, effect, sites)


def _tags(has: np.ndarray, setting: Setting, random: np.random.Generator) -> np.ndarray:
    if not setting.is_noisy:
        return has
    tags = random.random(has.shape) < np.where(has, _RECALL, _FALSE_TAGS * np.array(list(SHARES.values())))
    if setting.audit:
        tags[:, 4] |= has[:, 0] & (random.random(len(has)) < 0.3)
    return tags


def _tagged_rows(frame: pd.DataFrame, tagged: np.ndarray) -> TaggedRows:
    frame = frame.reset_index(drop=True).astype("str")
    file = SourceFile("visits.csv", Table(frame, list(frame)), ColumnRoles(**{name: name for name in frame}))
    codebook, texts = Codebook(Topic(name, "seed", id=name) for name in NAMES), list(file.texts)
    whole = np.repeat(np.arange(len(texts))[:, None], len(NAMES), axis=1)
    return TaggedRows(Tags(codebook, text_keys(texts), 0.9 * tagged, whole, texts), [file])


def outcomes(setting: Setting, is_planted: bool, random: np.random.Generator) -> Iterator[tuple[str, bool]]:
    """Yield what one report gets right and wrong, each under its measure's name."""
    findings, truth = made_up(setting, is_planted, random)
    figures = Report.of("Visits", findings).figures()
    kinds = {("effect", ""): "driver", ("share", "group"): "difference", ("trend", ""): "trend"}
    kinds["recent", ""] = "recent"
    for key, kind in kinds.items():
        claimed = {each.topic for each in figures if each.headline and (each.figure, each.by) == key}
        yield f"false {kind}", bool(claimed - set(PLANTED[kind] if is_planted else ()))
        if is_planted:
            yield f"found {kind}", PLANTED[kind][0] in claimed
    for figure in figures:
        # A figure that no audit corrects is said to be about the tags, and not about the topics.
        is_of_topics = not setting.is_noisy or (setting.audit and figure.figure == "share")
        is_of_topics = is_of_topics or (setting.audit and figure.topic in ("Costly", "Lookalike", "Heavy", "Common"))
        if is_of_topics and (true := truth.of(figure)) is not None:
            name = "site's share" if figure.by else figure.figure
            yield f"covers {name}", figure.low <= true <= figure.high


def measure(setting: Setting, draws: int, seed: int = 0) -> dict[str, float]:
    """Return each measure in percent."""
    random, found = np.random.default_rng(seed), defaultdict(list)
    for is_planted in [False, True] * draws:
        for name, outcome in outcomes(setting, is_planted, random):
            found[name].append(outcome)
    return {name: 100 * float(np.mean(found[name])) for name in sorted(found)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=200, help="default: %(default)s")
    given = parser.parse_args()
    table = {name: measure(setting, given.draws) for name, setting in SETTINGS.items()}
    print(pd.DataFrame(table).T.round(1).to_string())


if __name__ == "__main__":
    main()
