"""JSON Lines, or one JSON document, as rows of cells. A service's answer may keep its records at any depth."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import CODE_FENCE, count_words, is_value, name_key, spell_value
from seedtopics.tables.formats.text_files import TextFile
from seedtopics.tables.headers import SAMPLE_ROWS, Row
from seedtopics.tables.limits import MOST_COLUMNS

Record = dict[str, Any]
# The fields that lead from the outermost records to those that are the rows.
Path = tuple[str, ...]

_KEY = "key"
_MOST_DEPTH = 20
_FEWEST_WORDS = 3


def read_json_records(file: TextFile, expected: Collection[str]) -> tuple[Row, Callable[[], Iterator[Row]], str | None]:
    """Return the keys, a way to go through the rows, and a note of where those were found."""
    first, _, rest = file.head.strip().replace("\r", "\n").partition("\n")
    is_document = first.startswith("[") or not rest or first.rstrip().endswith(("{", "[", ","))
    outermost = partial(iter, _document(_parsed(file.whole(), None))) if is_document else partial(_by_line, file)
    sample = list(islice(outermost(), SAMPLE_ROWS))
    path = _path_to_texts(sample, set(map(name_key, expected)))

    def records() -> Iterator[Record]:
        return chain.from_iterable(_at(path, record, is_envelope=len(sample) == 1) for record in outermost())

    keys: Record = {}
    for record in records():
        keys |= record
        if len(keys) > MOST_COLUMNS:
            break
    note = f"Read the records under “{'.'.join(path)}”." if path else None
    return list(keys), lambda: ([spell_value(record.get(key)) for key in keys] for record in records()), note


def _by_line(file: TextFile) -> Iterable[Record]:
    lines = ((number, line) for number, line in enumerate(file.lines(), start=1) if not line.startswith(CODE_FENCE))
    return (record for number, line in lines for record in _as_records(_parsed(line, number)))


def _parsed(text: str, line: int | None) -> Any:
    try:
        return json.loads(text) if text.strip() else []
    except json.JSONDecodeError as error:
        raise SeedtopicsError(
            f"line {line or error.lineno} is not valid JSON ({error.msg}); mend or remove it"
        ) from error
    except (RecursionError, ValueError) as error:
        raise SeedtopicsError(
            "it has a value too deep or too long for a table; save one flat object for each text"
        ) from error


def _as_records(value: Any) -> list[Record]:
    items = value if isinstance(value, list) else [value]
    return [_flat(item) if isinstance(item, dict) else {"text": item} for item in items]


def _document(value: Any) -> list[Record]:
    if isinstance(value, dict) and value:
        if _is_column(value):
            return [{_KEY: key, "text": text} for key, text in value.items()]
        columns = [dict(enumerate(cells)) if isinstance(cells, list) else cells for cells in value.values()]
        if all(map(_is_column, columns)) and len(set(map(frozenset, columns))) == 1:
            rows = ([column[row] for column in columns] for row in columns[0])
            return [dict(zip(value, row, strict=True)) for row in rows]
    return _members(value) or _as_records(value)


def _is_column(cells: Any) -> bool:
    """Return whether this is a column as pandas writes one: its cells by the number of their row."""
    return isinstance(cells, dict) and all(str(row).isdigit() and not _items(cell) for row, cell in cells.items())


def _flat(record: Record, prefix: str = "", depth: int = 0) -> Record:
    """Flatten nested fields into columns such as "author.name"."""
    flat: Record = {}
    for key, value in record.items():
        if isinstance(value, dict) and value and depth < _MOST_DEPTH and not _is_keyed(value):
            flat |= _flat(value, f"{prefix}{key}.", depth + 1)
        else:
            flat[prefix + key] = value
    return flat


def _items(value: Any) -> list[Record]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _are_texts(value: Any) -> bool:
    return isinstance(value, list) and any(count_words(str(item)) >= _FEWEST_WORDS for item in value)


def _is_keyed(value: Record) -> bool:
    """Return whether these are like records, or lists of them, under ids or names."""
    if not all(isinstance(member, dict | list) for member in value.values()):
        return False
    firsts = [items[0] for items in map(_items, islice(value.values(), SAMPLE_ROWS)) if items]
    shared = sum(count * 2 > len(firsts) for count in Counter(chain.from_iterable(firsts)).values())
    if all(any(map(str.isdigit, key)) for key in value):
        return shared > 0
    # Apple's {"name": {"label": …}, "uri": {"label": …}} is one author's fields.
    are_lists = all(isinstance(member, list) for member in value.values())
    return len(firsts) > 1 and (shared > 1 or (shared > 0 and are_lists)) and shared * 2 > max(map(len, firsts))


def _members(value: Any) -> list[Record]:
    """Return the records that a field holds, if any."""
    if isinstance(value, dict):
        keyed = value.items() if value and _is_keyed(value) else ()
        return [{_KEY: key} | _flat(item) for key, member in keyed for item in _items(member)]
    if not isinstance(value, list):
        return []
    # Google Play lists a review's one comment and the one answer to it, under different keys.
    is_one = len(value) == len(_items(value)) == 2 and not value[0].keys() & value[1].keys()
    return _as_records(value[0] | value[1] if is_one else value)


def _path_to_texts(records: list[Record], expected: set[str]) -> Path:
    """Return the path to the wordiest records. Those that have a text of their own are not left for their replies."""
    merits: dict[Path, int] = {}
    levels: list[tuple[Path, list[Record]]] = [((), records)]
    for path, level in levels:
        words, named = Counter[str](), 0
        inner = defaultdict[str, list[Record]](list)
        for key, value in chain.from_iterable(record.items() for record in level):
            if isinstance(value, str) and not is_value(value):
                words[key] += count_words(value)
                if any(name_key(part) in expected for part in key.split(".")):
                    named += count_words(value)
            elif (_items(value) or (len(level) == 1 and _are_texts(value))) and len(inner[key]) < SAMPLE_ROWS:
                inner[key] += _members(value)
        merits[path] = max(words.values(), default=0) + 3 * named
        if len(path) < _MOST_DEPTH and (len(level) == 1 or named < _FEWEST_WORDS * len(level)):
            levels += [((*path, key), members) for key, members in inner.items() if members]
        # One object around a list of records is their envelope, whatever its message.
        if len(level) <= 1 and any(len(members) > 1 for members in inner.values()):
            merits[path] = 0
    return max(merits, key=merits.__getitem__)


def _at(path: Path, record: Record, is_envelope: bool = False) -> Iterator[Record]:
    """Yield the records at a path, each with the plain fields of those around it, such as its product's name."""
    if not path:
        yield record
        return
    plain = {key: value for key, value in record.items() if not isinstance(value, dict | list)}
    around = {} if is_envelope else plain
    for member in _members(record.get(path[0])):
        for row in _at(path[1:], member):
            yield row | {f"parent.{key}" if key in row else key: value for key, value in around.items()}
