"""A row's text, and answers that say nothing, such as "n/a" or a platform's "No Negative"."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_LONGEST, _MOST_WORDS = 40, 4
# What survey platforms and SPSS write for a question that was not answered or not shown.
_UNANSWERED = re.compile(r"(?:\s*(?:(?:-[1-9]|-(?:66|77|88)|-9{1,3}[6-9]|99{1,3})(?:\.0+)?|#NULL!|#N/A)(?!\S)\s*)+")


def texts_of(frame: "pd.DataFrame", columns: Sequence[str], non_answers: Collection[str] = ()) -> list[str]:
    """Return each row's text, with a blank for a non-answer or a platform's code. No sentence runs between columns."""
    texts = joined_texts([without_non_answers(frame[column].tolist(), non_answers) for column in columns])
    return ["" if len(text) <= _LONGEST and is_unanswered_code(text) else text for text in texts]


def joined_texts(columns: Sequence[Iterable[str]]) -> list[str]:
    if len(columns) == 1:
        return list(columns[0])
    return ["\n\n".join(cell for cell in cells if cell.strip()) for cells in zip(*columns, strict=True)]


def is_unanswered_code(text: str) -> bool:
    return bool(_UNANSWERED.fullmatch(text))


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
