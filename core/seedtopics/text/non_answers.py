"""Answers that say nothing, such as "n/a" or a platform's "No Negative"."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

_LONGEST, _MOST_WORDS = 40, 4


def non_answer_key(cell: str) -> str:
    """The same for "N/A." and "na". An answer of punctuation alone is itself."""
    return re.sub(r"[\W_]+", "", cell.casefold()) or cell.strip()


def without_non_answers(cells: Iterable[str], non_answers: Collection[str]) -> list[str]:
    """Each of them becomes a blank."""
    if not (keys := set(map(non_answer_key, non_answers))):
        return list(cells)
    longest = 2 * max(map(len, non_answers)) + _LONGEST
    return ["" if len(cell) <= longest and non_answer_key(cell) in keys else cell for cell in cells]


def commonest_short_answers(cells: Iterable[str], count: int) -> dict[str, int]:
    """Those that repeat, each in its commonest spelling, with how often."""
    spellings = Counter(cell.strip() for cell in cells if 0 < len(cell.strip()) <= _LONGEST)
    totals: Counter[str] = Counter()
    shown: dict[str, str] = {}
    for spelling, times in spellings.most_common():
        if len(spelling.split()) <= _MOST_WORDS:
            totals[shown.setdefault(non_answer_key(spelling), spelling)] += times
    return {spelling: times for spelling, times in totals.most_common(count) if times > 1}
