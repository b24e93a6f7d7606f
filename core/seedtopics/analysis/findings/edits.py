"""What an analyst has changed in a report."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class ReportEdits:
    """`sections` are the chosen ones' keys in order, or None for the usual ones, and `comments` are by key.

    Topics are by id. `outcomes` are left out of the drivers. A quote is known by its text's key, so that it goes when
    its file does.
    """

    sections: list[str] | None = None
    comments: dict[str, str] = field(default_factory=dict)
    outcomes: list[str] = field(default_factory=list)
    pinned: dict[str, list[int]] = field(default_factory=dict)
    swapped: dict[str, list[int]] = field(default_factory=dict)
