"""The words of rating scales: how good each is, and where it lies on the usual scales."""

import re
import unicodedata
from collections.abc import Collection

from seedtopics.tables.cells import NO_VALUE, is_error

# All patterns are for `plain` words. English has the most, then German, French, Spanish, Portuguese, Italian and Dutch.
_NO_RATING = re.compile(
    r"\b(?:do ?n(?:o|')?t (?:know|remember|use)|can(?:no|')?t (?:say|remember|choose)|not (?:applicable|sure|asked"
    r"|answered|rated|stated|used|relevant)|does ?n(?:o|')?t apply|did ?n(?:o|')?t (?:use|answer)|no (?:opinion|answer"
    r"|response|rating|reply|data|experience)|(?:prefer|rather) not|unsure|refused?|declined?|skipped|missing|unknown"
    r"|unspecified|unrated|unanswered|dk|n/a|weiss (?:ich )?nicht|keine angabe|ne sais? pas|sans opinion|nsp|no sabe"
    r"|no lo se|ns/nc|no aplica|nao sei|non so|weet (?:ik )?niet|n\.?v\.?t)\b"
)
_MIDDLE = re.compile(
    r"\b(?:neither|neutral|neutr[eo]|undecided|average|fair|ok|okay|so so|mixed|acceptable|adequate|satisfactory"
    r"|indifferent|maybe|might or might not|weder|teils|mittel|mittelmassig|befriedigend|ni .* ni|nem .* nem"
    r"|moyen(?:ne)?|regular|neutraal)\b"
)
_GOOD = (
    r"satisfied|agree|likely|good|happy|pleased|easy|helpful|useful|positive|well|clear|friendly|like|recommend|would"
    r"|will|better|confident|important|zufrieden|gut|wahrscheinlich|stimme.* zu|satisfait|bon|bien|probable|d'accord"
    r"|satisfech|buen|de acuerdo|satisfeit|bom|provavel|soddisfatt|buon|probabile|tevreden|goed|waarschijnlijk|eens"
)
_BAD = (
    r"(?:dis|un|in|im|on)-?(?:" + _GOOD + r")|poor|bad|difficult|hard|negative|disappoint|worse|schlecht|mangelhaft"
    r"|mauvais|mal[oa]?\b|en desacuerdo|ruim|scars|slecht"
)
_BEST = r"excellent|outstanding|exceptional|delighted|love|best|perfect|ausgezeichnet|excelente|eccellente|uitstekend"
_WORST = r"terrible|awful|horrible|dreadful|hate|worst|unacceptable|pe?ssim|ungenugend"
_DENIAL = r"not|n't|nicht|pas|peu|nada|poco|pouco|niet|per niente"
# From the strongest. A word with none of these has a strength of 3.
_DEGREES = {
    5: r"extremely|completely|totally|entirely|definitely|absolutely|at all|ausserst|uberhaupt|gar|voll|tout a fait"
    r"|du tout|extremement|totalmente|extremadamente|nada|per niente|helemaal",
    4: r"very|strongly|highly|really|sehr|tres|muy|muito|molto|zeer|heel",
    2: r"somewhat|fairly|quite|moderately|mostly|rather|pretty|tend to|probably|partly|eher|ziemlich|plutot|assez|peu"
    r"|algo|bastante|poco|pouco|abbastanza|redelijk|enigszins",
    1: r"slightly|a little|a bit|etwas",
}
_NUMERALS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# The usual scales, as their points' strengths. A file may lack some points, which nobody chose.
_SHORT = ((-3, 3), (-3, 0, 3), (-4, -3, 3, 4), (-4, -2, 2, 4), (-5, -2, 2, 5), (-5, -2, 2, 4), (-3, 0, 3, 5))
_LONG = (
    (-4, -3, 0, 3, 4), (-4, -2, 0, 2, 4), (-4, -2, 0, 3, 4), (-5, -2, 0, 2, 5), (-5, -3, 0, 3, 5), (-3, 0, 3, 4, 5),
    (-4, -3, 0, 3, 5), (-5, -3, 0, 4, 5), (-5, -2, 2, 4, 5), (-5, 1, 2, 4, 5),
    (-4, -3, -2, 0, 2, 3, 4), (-5, -2, -1, 0, 1, 2, 5), (-5, -4, -2, 0, 2, 4, 5), (-4, -2, -1, 0, 1, 2, 4),
)  # fmt: skip


def plain(words: str) -> str:
    """Return words in lower case, without accents, and with spaces for underscores and hyphens."""
    letters = unicodedata.normalize("NFKD", words.replace("’", "'").casefold())
    return " ".join(re.sub(r"[_-]", " ", "".join(c for c in letters if not unicodedata.combining(c))).split())


def is_no_rating(cell: str) -> bool:
    """Return whether a cell says that there is no answer, as "Don't know" and "#N/A" do."""
    return bool(is_error(cell) or re.fullmatch(NO_VALUE, cell.strip()) or _NO_RATING.search(plain(cell)))


def numeral(cell: str) -> float | None:
    """Return the number that "FOUR" or "four stars" spells."""
    word = re.sub(r" stars?$", "", plain(cell))
    return _NUMERALS.index(word) if word in _NUMERALS else None


def strength(label: str) -> int | None:
    """Return how good a label is, from −5 for "Terrible" to 5 for "Extremely likely", or None if it is unknown."""
    words = plain(label)

    def has(pattern: str, whole: bool = False) -> bool:
        return bool(re.search(rf"(?:\b|(?=n't))(?:{pattern})" + (r"\b" if whole else ""), words))

    if _MIDDLE.search(words):
        return {"below": -2, "above": 2}.get(words.split()[0], 0)
    degree, is_denied = next((n for n, pattern in _DEGREES.items() if has(pattern, True)), 3), has(_DENIAL, True)
    if is_denied:
        # "Not very" is mild, and "not bad" is on no usual scale.
        is_mild = has("not (?:very|so|too|really)|nicht (?:sehr|so)|pas tres")
        return None if has(_BAD) or not (has(_GOOD) or degree in (2, 5)) else -2 if is_mild else -degree
    for pattern, value in ((_WORST, -5), (_BEST, 5), (_BAD, -degree), (_GOOD, degree)):
        if has(pattern):
            return value
    # "Extremely", "Very" and "Slightly" may stand alone.
    return degree if any(re.fullmatch(pattern, words) for pattern in _DEGREES.values()) else None


def points_of(strengths: Collection[int]) -> list[int]:
    """Return the strengths of all points, from worst to best, on the usual scale that has these."""
    found = tuple(sorted(set(strengths)))
    fitting = (scale for scale in _LONG if found not in _SHORT and set(found) <= set(scale))
    # Five or six are more likely a whole scale than a part of seven, unless one side has more.
    is_whole = len(found) >= 5 and abs(sum(each > 0 for each in found) - sum(each < 0 for each in found)) != 1
    return list(found if is_whole else next(fitting, found))
