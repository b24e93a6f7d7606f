"""What the analyst may say about how a file is read, where the reader's own finding is wrong."""

import io
from dataclasses import dataclass

from seedtopics.errors import SeedtopicsError

NO_SEPARATOR = "\x1f"
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "none": NO_SEPARATOR}
_OTHER_SPELLINGS = {"\\t": "\t", "pipe": "|", "space": " "}
_LAST_HEADER_ROW = 10_000


@dataclass(frozen=True)
class Overrides:
    """None leaves it to the reader. `sheet` is a name or a number. Rows count from 1; a `header_row` of 0 is none."""

    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if not 0 <= (self.header_row or 0) <= _LAST_HEADER_ROW:
            raise SeedtopicsError(f"Give the header's row as a number from 1 to {_LAST_HEADER_ROW:,}, or 0 for none.")
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            names = ", ".join(SEPARATORS)
            raise SeedtopicsError(f"“{self.separator}” cannot separate cells; give one character, or one of {names}.")
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except LookupError as error:
            raise SeedtopicsError(
                f"There is no encoding “{self.encoding}”; give one such as utf-8, windows-1251 or shift_jis."
            ) from error

    @property
    def delimiter(self) -> str | None:
        """The separator as a character."""
        return self.separator and (SEPARATORS | _OTHER_SPELLINGS).get(self.separator.lower(), self.separator)

    @property
    def described(self) -> str:
        """For an error, whose cause may be one of these."""
        chosen = [name.replace("_", " ") for name, choice in vars(self).items() if choice is not None]
        return f" with the {' and '.join(chosen)} that you chose" if chosen else ""


NO_OVERRIDES = Overrides()
