"""What the commands ask of their input and output files."""

from pathlib import Path

from seedtopics.cli.terminal import note
from seedtopics.data.columns import guess_text_column, require_column
from seedtopics.data.tables import WORKBOOK_SUFFIXES, Table
from seedtopics.errors import SeedtopicsError


def text_column(table: Table, name: str | None) -> str:
    if name:
        return require_column(table.frame, name)
    column = guess_text_column(table.frame)
    if len(table.headers) > 1:
        note(f"Reading the texts in the column “{column}”; --text-column chooses another.")
    return column


def check_output(out: Path, *inputs: Path) -> None:
    """Refuse before the work, not after it."""
    if out.is_dir():
        raise SeedtopicsError(f"“{out}” is a folder; give --out a file's name.")
    if out.resolve() in [path.resolve() for path in inputs]:
        raise SeedtopicsError(f"“{out}” is also an input, which would be overwritten; give --out another name.")
    if out.suffix.lower() in {*WORKBOOK_SUFFIXES, ".tsv", ".json", ".jsonl", ".parquet"} - {".xlsx"}:
        raise SeedtopicsError(f"Cannot write a {out.suffix} file; end --out in .csv or .xlsx.")
    out.parent.mkdir(parents=True, exist_ok=True)
