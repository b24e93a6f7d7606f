"""A Parquet file, or a folder of them, read a batch at a time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import spell_value
from seedtopics.tables.formats.text_files import Source, open_binary
from seedtopics.tables.kinds import Kind

PARQUET_SUFFIXES = (".parquet", ".pq")
_BATCH_ROWS = 250
_BUFFER_BYTES = 2**20


class ParquetTable:
    """A folder's files follow each other by name, part 2 before part 10. A subfolder called year=2025 is a column."""

    def __init__(self, source: Source) -> None:
        self._files = _parts(source) if isinstance(source, Path) and source.is_dir() else [(source, {})]
        schemas, self.rows = [], 0
        for part, values in self._files:
            with _opened(part) as file:
                self.rows += file.metadata.num_rows
                added = [(name, pa.string()) for name in values if name not in file.schema_arrow.names]
                schemas.append(pa.schema([*((field.name, _plain(field.type)) for field in file.schema_arrow), *added]))
        try:
            self.schema = pa.unify_schemas(schemas, promote_options="permissive") if len(schemas) > 1 else schemas[0]
        except pa.ArrowException as error:
            raise SeedtopicsError(f"its files disagree about a column ({error}); tag them one by one") from error

    def batches(self) -> Iterator[pa.Table]:
        for source, values in self._files:
            with _opened(source) as file:
                for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                    batch.validate(full=True)
                    columns = batch.columns
                    if batch.schema.names != self.schema.names:
                        columns = [
                            batch[name] if name in batch.schema.names else pa.repeat(values.get(name), len(batch))
                            for name in self.schema.names
                        ]
                    typed = [column.cast(kind) for column, kind in zip(columns, self.schema.types, strict=True)]
                    yield pa.Table.from_arrays(typed, schema=self.schema)


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A missing value is a blank."""
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
    if column.type in (pa.string(), pa.large_string(), pa.float32()) or pa.types.is_integer(column.type):
        return column.cast(pa.large_string()).fill_null("")
    try:
        return pa.chunked_array([list(map(spell_value, column.to_pylist()))], pa.large_string())
    except (OverflowError, ValueError) as error:
        raise SeedtopicsError(f"a column of {column.type} has a value out of range; mend or drop it") from error


def kind_of(column: pa.DataType) -> Kind:
    """Of its cells, as `as_text` spells them."""
    if pa.types.is_integer(column) and column != pa.uint64():
        return "integer"
    if pa.types.is_floating(column) or pa.types.is_decimal(column):
        return "number"
    if pa.types.is_date(column) or (pa.types.is_timestamp(column) and column.tz is None):
        return "date"
    return "boolean" if pa.types.is_boolean(column) else "text"


def _plain(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _parts(folder: Path) -> list[tuple[Source, dict[str, str]]]:
    def by_number(path: Path) -> list[str]:
        return [piece.zfill(20) if piece.isdecimal() else piece for piece in re.split(r"(\d+)", path.as_posix())]

    found = (path.relative_to(folder) for path in folder.rglob("*") if path.suffix.lower() in PARQUET_SUFFIXES)
    # Spark and others keep their own records under such names.
    shown = [path for path in found if (folder / path).is_file() and not any(part[0] in "._" for part in path.parts)]
    if not shown:
        raise SeedtopicsError("it is a folder with no .parquet file in it; give a file, or a folder of those")
    return [
        (folder / path, dict(unquote(part).split("=", 1) for part in path.parent.parts if "=" in part))
        for path in sorted(shown, key=by_number)
    ]


@contextmanager
def _opened(source: Source) -> Iterator[ParquetFile]:
    with open_binary(source) as file:
        try:
            yield ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            subject = f"“{source.name}”" if isinstance(source, Path) else "it"
            raise SeedtopicsError(f"{subject} is not a readable Parquet file; copy or export it again") from error
