"""Reading a column as closed answers, of which a cell may have several."""

import re
from collections.abc import Collection, Mapping

import pandas as pd

from seedtopics.tables.cells import is_value, value_key
from seedtopics.tables.dictionary.description import Correction, Description
from seedtopics.tables.kinds import ColumnInfo

_SEPARATORS = ("|", ";", "\n", ",")
_MOST_OPTIONS, _MOST_CELLS = 60, 5000


def describe_answers(counts: Mapping[str, int], info: ColumnInfo, correction: Correction) -> Description:
    """Describe a column of categories, from how often it has each cell that is not blank."""
    missing = {cell: count for cell, count in counts.items() if info.is_missing(cell)}
    cells = [cell for cell in counts if cell not in missing]
    # A value label is one answer, whatever it has in it.
    if correction.has_several or (correction.has_several is None and not info.codes):
        for separator in _SEPARATORS:
            lists = [options_in(cell, separator) for cell in cells[:_MOST_CELLS]]
            if any(len(each) > 1 for each in lists) and (correction.has_several or _are_choices(lists, separator)):
                options = {value_key(option) for each in lists for option in each}
                return Description("several answers", missing=missing, values=len(options), separator=separator)
    return Description("one answer", missing=missing, values=len(set(map(value_key, cells))))


def options_in(cell: str, separator: str) -> list[str]:
    """Return a cell's answers. A separator within brackets belongs to its answer: "Online (app, website)"."""
    is_printed_list = cell.startswith("[") and cell.endswith("]")
    parts = re.split(rf"{re.escape(separator)}(?![^()]*\))", cell[1:-1] if is_printed_list else cell)
    return list(dict.fromkeys(filter(None, (part.strip(" \"'" if is_printed_list else None) for part in parts)))) or [
        ""
    ]


def in_one_cell(answers: pd.Series) -> pd.Series:
    """Return each row's answers, which are under its number, joined by bars."""
    return answers if answers.index.is_unique else answers.groupby(level=0).agg(lambda each: "|".join(each.unique()))


def _are_choices(lists: Collection[list[str]], separator: str) -> bool:
    """Tell "App, Shop" from "Leeds, UK": an option also stands alone, or in more than one place of a list."""
    keyed = [list(map(value_key, each)) for each in lists]
    alone = {each[0] for each in keyed if len(each) == 1}
    firsts, later = {each[0] for each in keyed if each[1:]}, {option for each in keyed for option in each[1:]}
    lasts, earlier = {each[-1] for each in keyed if each[1:]}, {option for each in keyed for option in each[:-1]}
    listed = firsts | later
    free = listed & (alone | (firsts & later) | (lasts & earlier))
    if separator == "," and all(is_value(",".join(each)) and len(each) <= 2 for each in keyed):
        return False
    # Forms add what people wrote under "Other", which no one else has.
    recurring = {option for option in listed if option in alone or sum(option in each for each in keyed[:500]) > 1}
    if separator == ",":
        return 1 < len(free) <= _MOST_OPTIONS and len(free) > len(recurring) / 2
    return 0 < len(recurring) <= _MOST_OPTIONS
