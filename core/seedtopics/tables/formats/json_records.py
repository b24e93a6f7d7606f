"""JSON Lines, or one JSON document, as rows of cells."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import CODE_FENCE, spell_value
from seedtopics.tables.formats.text_files import TextFile
from seedtopics.tables.headers import Row
from seedtopics.tables.limits import MOST_COLUMNS


def read_json_records(file: TextFile) -> tuple[Row, Callable[[], Iterator[Row]]]:
    """The keys, and a way to go through the rows."""
    first, _, rest = file.head.strip().replace("\r", "\n").partition("\n")
    is_document = first.startswith("[") or not rest or first.strip() == "{" or first.rstrip().endswith("[")
    records = partial(iter, _records(file.whole(), None)) if is_document else partial(_by_line, file)
    keys: dict[str, Any] = {}
    for record in records():
        keys |= record
        if len(keys) > MOST_COLUMNS:
            break
    return list(keys), lambda: ([spell_value(record.get(key)) for key in keys] for record in records())


def _by_line(file: TextFile) -> Iterable[dict[str, Any]]:
    lines = ((number, line) for number, line in enumerate(file.lines(), start=1) if not line.startswith(CODE_FENCE))
    return (record for number, line in lines for record in _records(line, number))


def _records(text: str, line: int | None) -> list[dict[str, Any]]:
    try:
        value = json.loads(text) if text.strip() else []
    except json.JSONDecodeError as error:
        raise SeedtopicsError(
            f"line {line or error.lineno} is not valid JSON ({error.msg}); mend or remove it"
        ) from error
    except (RecursionError, ValueError) as error:
        raise SeedtopicsError(
            "it has a value too deep or too long for a table; save one flat object for each text"
        ) from error
    if line is None and isinstance(value, dict):
        # A service's answer wraps its records, as in {"count": 2, "reviews": [...]}.
        lists = (field for field in value.values() if isinstance(field, list) and field and isinstance(field[0], dict))
        value = max(lists, key=len, default=value)
    return [
        item if isinstance(item, dict) else {"text": item} for item in (value if isinstance(value, list) else [value])
    ]
