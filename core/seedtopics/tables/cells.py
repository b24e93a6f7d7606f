"""What a single cell looks like, and keeping it from running as a formula."""

import datetime
import json
import re
import unicodedata

# A table that was copied from a chat or a web page may end in one.
CODE_FENCE = "```"
# What people and programs write in a cell that has no value.
NO_VALUE = r"(?i)n/?a|n\.a\.|null|none|nan|[-–.?]+"

_NUMBER = re.compile(r"[-+]?[$€£]?\d[\d.,]*(e[-+]?\d+)?\s?%?|[-+]?[.,]\d+", re.IGNORECASE)
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}([ T][\d:.+\- APMZ]+)?", re.IGNORECASE)
_ERROR = re.compile(
    r"#(?:DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC|ERROR|WERT|BEZUG|ZAHL|VALEUR|NOMBRE|VALORE?|WAARDE|¡[A-Z/0]+)!"
    r"|#(?:NAME|NOM|NOME|NAAM|¿NOMBRE)\?|#(?:N/[ABD]|NV)|Err:\d{3}"
)
_FORMULA = re.compile(r"'*[=+\-@\t\r].", re.DOTALL)


def name_key(name: str) -> str:
    """Make names equal that differ only in case, spacing, hyphens or underscores."""
    return re.sub(r"[\s_\-]+", "", unicodedata.normalize("NFKC", name).casefold())


def value_key(value: str) -> str:
    """Make values equal that differ only in case, spacing, Unicode form or the curl of an apostrophe."""
    return " ".join(unicodedata.normalize("NFKC", value).replace("’", "'").casefold().split())


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell.strip()))


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_error(cell: str) -> bool:
    """Whether this is what a spreadsheet shows for a formula that failed."""
    return bool(_ERROR.fullmatch(cell.strip()))


def is_value(cell: str) -> bool:
    """Whether this is a number or a date, which headers rarely are."""
    return is_number(cell) or is_date(cell)


def count_words(cell: str) -> int:
    """Roughly. In Chinese and Japanese, a word is about two characters."""
    return len(cell.split()) + len(re.findall(r"[\u3040-\u9fff]{2}", cell))


def is_prose(cell: str) -> bool:
    """Whether this reads as an answer. Survey questions are long too, but end otherwise."""
    cell = cell.strip()
    return "?" not in cell and count_words(cell) >= 3 and cell.endswith((".", "!", "…", "。", "\uff01"))


def spell_value(value: object) -> str:
    """A workbook's, JSON's or Parquet's value as a cell."""
    if isinstance(value, str):
        # JSON can hold half an emoji, which no output file could.
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return spell_value("|".join(value))
    if isinstance(value, list | dict | bool):
        return spell_value(json.dumps(value, ensure_ascii=False, default=str))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def guard_formula(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run."""
    return f"'{cell}" if _FORMULA.match(cell) and not is_number(cell) else cell


def unguard_formula(cell: str) -> str:
    """Undo `guard_formula`, so that our own exports read back as they were."""
    return cell[1:] if cell.startswith("'") and guard_formula(cell[1:]) == cell else cell


def tidy_id(cell: str) -> str:
    """A spreadsheet may write 7 as 7.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", cell.strip())
