"""Reading a column as a rating: each value's number, which values are none, and which end is best."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from seedtopics.listing import quoted
from seedtopics.tables.cells import is_number, value_key
from seedtopics.tables.dictionary.description import Correction, Description, Doubt, Kind
from seedtopics.tables.dictionary.scale_words import is_no_rating, numeral, plain, points_of, strength
from seedtopics.tables.kinds import ColumnInfo
from seedtopics.tables.numbers import first_numbers

_RECOMMENDING = r"\bnps\b|recommend|promot|empf[ei]hl|recom[em]?[ae]nd|recomiend|raccomand|consigl|aanbevel|\bltr\b"
_OUT_OF = re.compile(r"\d\s*(?:stars? )?(?:/|out of|of|von|sur|de|su|van|av|z)\s*(\d+)", re.IGNORECASE)
_NUMBERS_AND_SIGNS = re.compile(r"^[\W\d_]+|[\W\d_]+$")
# What survey tools and statisticians write for "no answer".
_HIGH_CODES = {66, 77, 88, 96, 97, 98, 99, 888, 996, 997, 998, 999, 9998, 9999, 99999}
_LOW_CODES = {*range(-9, 0), *(-code for code in _HIGH_CODES)}
_HIGHEST_POINT, _HIGHEST_PERCENT_OR_AGE = 11, 120
_USUAL_ENDS = ((1, 5), (0, 10), (1, 10), (1, 7))
# Among this many ratings, a point that nobody chose is probably not on the scale.
_ENOUGH = 20
_FEW = 0.2
_NAMED = 5


@dataclass
class _Reading:
    """What is known so far. `counts` has every value that is still taken to be on the scale."""

    name: str
    counts: dict[str, int]
    numbers: dict[str, float]
    missing: dict[str, int] = field(default_factory=dict)
    ends: tuple[float, float] | None = None
    low_is_best: bool | None = None

    @property
    def worded(self) -> list[str]:
        return [cell for cell in self.counts if cell not in self.numbers]

    @property
    def is_about_recommending(self) -> bool:
        return bool(re.search(_RECOMMENDING, plain(re.sub(r"(?<=[a-z])(?=[A-Z])|\d", " ", self.name))))

    def leave_out(self, cells: Collection[str]) -> None:
        for cell in cells:
            self.missing[cell] = self.counts.pop(cell)
            self.numbers.pop(cell, None)

    def size(self, cells: Collection[str]) -> int:
        return sum(self.counts[cell] for cell in cells)


def describe_scale(counts: Mapping[str, int], name: str, info: ColumnInfo, correction: Correction) -> Description:
    """Describe a column of ratings or other numbers, from how often it has each cell that is not blank."""
    counts = dict.fromkeys(info.codes or (), 0) | dict(counts)
    read = _Reading(f"{name} {info.label}", dict(counts), _written_numbers(list(counts), info))
    read.leave_out([cell for cell in counts if info.is_missing(cell) or _place(cell, read, correction.missing) >= 0])
    read.leave_out([cell for cell in _off_the_scale(read) if _place(cell, read, correction.order) < 0])
    if correction.order:
        doubt = _follow_order(read, correction.order)
    else:
        _share_one_top(read)
        doubt = _place_words(read) or _stray_value(read, correction) or _find_best_end(read, correction)
    if not any(read.counts[cell] for cell in read.numbers) and not (doubt and len(read.worded) <= _HIGHEST_POINT):
        doubt = Doubt("column", "no cell is a rating")
    return _described(read, correction, doubt)


def label_of(cell: str) -> str:
    """Return a cell's words, without the number before or after them."""
    return "" if is_number(cell) else _NUMBERS_AND_SIGNS.sub("", cell)


def _written_numbers(cells: list[str], info: ColumnInfo) -> dict[str, float]:
    """Return the numbers that cells show or spell, or that SPSS has for them."""
    shown = zip(cells, first_numbers(pd.Series(cells, dtype="str")).tolist(), strict=True)
    found = {cell: numeral(cell) if np.isnan(number) else number for cell, number in shown}
    numbers = {cell: float(number) for cell, number in found.items() if number is not None}
    coded = {cell: float(code) for cell, code in (info.codes or {}).items() if not isinstance(code, str)}
    # Some tools number the answers 0 to 10 from 1.
    both = [cell for cell in coded if cell in numbers]
    is_shifted = len(both) > len(coded) / 2 and {coded[cell] - numbers[cell] for cell in both} == {1}
    return numbers | {cell: code - is_shifted for cell, code in coded.items()}


def _place(cell: str, read: _Reading, typed: Sequence[str]) -> int:
    """Return where a cell is among typed values, which may give it whole, by its number or by its label; else -1."""
    for spelling in (cell, label_of(cell), f"{read.numbers.get(cell, np.nan):g}") if typed else ():
        if (key := value_key(spelling)) and key in (keys := list(map(value_key, typed))):
            return keys.index(key)
    return -1


def _off_the_scale(read: _Reading) -> list[str]:
    """Return the cells that say "Don't know", in words or by a code that lies apart from the other numbers."""
    said = {cell for cell in read.counts if (cell not in read.numbers or label_of(cell)) and is_no_rating(cell)}
    numbers = {number for cell, number in read.numbers.items() if cell not in said}
    rest = (numbers - _HIGH_CODES - _LOW_CODES) or {1.0}
    top, apart = max(rest), set[float]()
    if top <= _HIGHEST_PERCENT_OR_AGE:
        apart |= {code for code in _HIGH_CODES if top <= _HIGHEST_POINT or code > _HIGHEST_PERCENT_OR_AGE}
    if min(rest) >= 0:
        # A scale such as −2 to 2 reaches about as far down as up.
        mirrored = {low for low in numbers if low < 0 and abs(top + low) <= 1 and (low >= -3 or low + 1 in numbers)}
        apart |= {code for code in _LOW_CODES if code < min(mirrored, default=0)}
    if top == 5 and re.search(r"\bstars?\b", plain(read.name)):
        apart.add(0)
    # "Not sure" may be the middle of a scale.
    inner = {cell for cell in said if min(rest) < read.numbers.get(cell, np.nan) < top}
    return [cell for cell in read.counts if cell in said - inner or read.numbers.get(cell) in apart]


def _follow_order(read: _Reading, order: Sequence[str]) -> Doubt | None:
    """Number the values as the analyst has ordered them. Numbers of their own are kept if they follow that order."""
    places = {cell: _place(cell, read, order) for cell in read.counts}
    own = first_numbers(pd.Series(order, dtype="str"))
    for cell, place in places.items():
        if place >= 0 and cell in read.numbers:
            own[place] = read.numbers[cell]
    known, points = np.flatnonzero(~np.isnan(own)), np.arange(1.0, len(order) + 1)
    steps = set(np.diff(own[known]) / np.diff(known))
    if len(known) == len(order) and len(set(np.sign(list(steps)))) == 1 and 0 not in steps:
        points = own
    elif steps in ({1}, {-1}):
        points = own[known[0]] + (np.arange(len(order)) - known[0]) * steps.pop()
    read.numbers = {cell: float(points[place]) for cell, place in places.items() if place >= 0}
    read.ends, read.low_is_best = (float(points.min()), float(points.max())), bool(points[0] > points[-1])
    if unlisted := [cell for cell, place in places.items() if place < 0 and read.counts[cell]]:
        return Doubt("stray value", f"the scale that you gave lacks {quoted(unlisted, _NAMED)}")
    return None


def _share_one_top(read: _Reading) -> None:
    """Put "8/10" on the scale of "4/5"."""
    tops = {cell: int(found[1]) for cell in read.numbers if (found := _OUT_OF.search(cell))}
    if tops and 0 < (lowest := min(tops.values())) <= 100:
        read.numbers |= {cell: read.numbers[cell] * lowest / top for cell, top in tops.items()}
        read.ends = min(1, *read.numbers.values()), max(lowest, *read.numbers.values())


def _place_words(read: _Reading) -> Doubt | None:
    """Give numbers to the values that are only words."""
    strengths = {cell: found for cell in read.worded if (found := strength(cell)) is not None}
    unknown, numbers = [cell for cell in read.worded if cell not in strengths], set(read.numbers.values())
    unclear = Doubt("order", f"it cannot be told where {quoted(unknown or read.worded, _NAMED)} would be on the scale")
    if unknown:
        ends = (min(numbers), max(numbers)) if numbers else (0, 0)
        has_both_ends = ends in _USUAL_ENDS and not (ends == (1, 10) and read.is_about_recommending)
        if not (has_both_ends or len(numbers) > _HIGHEST_POINT) or read.size(unknown) > _FEW * read.size(read.counts):
            return unclear
        read.leave_out(unknown)
    if not strengths:
        return None
    points = points_of(strengths.values())
    sides = [np.sign(each) for each in set(strengths.values())]
    if numbers and len(set(sides)) == len(sides):
        if (ends_found := _ends_around(numbers, set(sides), read)) is None:
            return unclear
        low, high = read.ends = ends_found
        read.numbers |= {cell: (low + high + np.sign(each) * (high - low)) / 2 for cell, each in strengths.items()}
    elif numbers <= set(range(1, len(points) + 1)):
        read.ends = 1, len(points)
        read.numbers |= {cell: points.index(each) + 1 for cell, each in strengths.items()}
    else:
        return unclear
    return None


def _ends_around(numbers: set[float], sides: Collection[int], read: _Reading) -> tuple[float, float] | None:
    """Return the ends of the one usual scale that has these numbers between ends in words, if there is only one."""
    is_likelihood = read.is_about_recommending or any("likely" in plain(cell) for cell in read.worded)
    low, high = min(numbers), max(numbers)
    if high >= 7 + (1 not in sides) and high <= 10 and (low <= 1 - (-1 not in sides) or is_likelihood):
        return 0, 10
    fitting = [
        (bottom, top)
        for bottom, top in _USUAL_ENDS
        if low == bottom + (-1 in sides)
        and high == top - (1 in sides)
        and (top < 10 or read.size(read.numbers) >= _ENOUGH)
    ]
    if fitting:
        return fitting[0]
    # The words may be another spelling of ends that are also there as numbers.
    return (low, high) if (low, high) in _USUAL_ENDS else None


def _stray_value(read: _Reading, correction: Correction) -> Doubt | None:
    """Ask about a few numbers that lie beyond a short scale, as 9 does beyond 1 to 5."""
    numbers = {number for cell, number in read.numbers.items() if read.counts[cell]}
    for top in (5, 7, 10):
        within = [cell for cell, number in read.numbers.items() if number <= top]
        beyond = [cell for cell, number in read.numbers.items() if number > top and read.counts[cell]]
        if not within or not beyond or any(strength(cell) is not None for cell in beyond) or read.ends:
            continue
        nearest = min(read.numbers[cell] for cell in beyond)
        is_filled = read.size(within) >= _ENOUGH * top / 5 and {top - 1, top} <= numbers
        is_near = max(numbers) <= 10
        if is_near and (10 in numbers or correction.is_nps or not is_filled):
            continue
        is_few = read.size(beyond) <= (2 * _FEW if is_near else _FEW) * read.size(read.counts)
        if nearest >= top + 2 and is_few and len(beyond) <= _NAMED and (is_near or top == 10):
            return Doubt("stray value", f"{quoted(beyond)} may be a code for no answer, or a rating like the others")
    return None


def _find_best_end(read: _Reading, correction: Correction) -> Doubt | None:
    """Tell the best end by the labels. Bare numbers rise, and so does a scale from 0 to 10."""
    labels = _labels(read)
    known = {number: found for number, label in labels.items() if (found := strength(label)) is not None}
    if not known and (not labels or _top(read) > 7):
        return None
    middle = (min(1, *read.numbers.values()) + _top(read)) / 2 if len(set(known.values())) < 2 else np.mean([*known])
    if lean := sum((number - middle) * each for number, each in known.items()):
        read.low_is_best = bool(lean < 0)
    elif correction.low_is_best is None:
        ends = [min(read.numbers, key=read.numbers.__getitem__), max(read.numbers, key=read.numbers.__getitem__)]
        return Doubt("best end", f"it cannot be told whether “{ends[0]}” or “{ends[1]}” is best")
    return None


def _labels(read: _Reading) -> dict[float, str]:
    """Return the words for each number that has some. A unit, such as "stars", is no label."""
    labels = {n: label for cell, n in read.numbers.items() if (label := label_of(cell)) and numeral(cell) is None}
    differ = len({plain(label)[:4] for label in labels.values()}) > 1
    return labels if differ or any(strength(label) is not None for label in labels.values()) else {}


def _top(read: _Reading) -> float:
    return read.ends[1] if read.ends else max(read.numbers.values(), default=0)


def _described(read: _Reading, correction: Correction, doubt: Doubt | None) -> Description:
    codes = {cell: float(read.numbers[cell]) for cell in sorted(read.numbers, key=read.numbers.__getitem__)}
    low, high = read.ends or (min(codes.values(), default=0), max(codes.values(), default=0))
    # Our own numbers for words already rise.
    has_own_numbers = any(map(str.isdigit, "".join(codes))) or not read.ends
    is_told = correction.low_is_best is not None and has_own_numbers and not correction.order
    low_is_best = bool(correction.low_is_best if is_told else read.low_is_best)
    is_scale = high - low <= _HIGHEST_POINT and all(2 * number % 1 == 0 for number in codes.values())
    may_be_nps = low >= 0 and high <= 10 and all(number % 1 == 0 for number in codes.values()) and not low_is_best
    is_nps = may_be_nps and (
        high > 7 and read.is_about_recommending if correction.is_nps is None else correction.is_nps
    )
    if correction.is_nps and not may_be_nps and not doubt:
        doubt = Doubt("column", "a Net Promoter Score needs whole numbers from 0 to 10, where 10 is best")
    kind: Kind = "scale" if is_scale else "number"
    ends = (0, 10) if is_nps else (low, high)
    return Description(kind, codes, _labels(read), read.missing, ends, low_is_best, is_nps, doubt=doubt)
