"""Reading settings and stage choices from a TOML or JSON file."""

import json
import re
import tomllib
from dataclasses import fields
from pathlib import Path
from typing import Any

from seedtopics.errors import SeedtopicsError
from seedtopics.tagging.presets import Stages


def read_settings_file(path: Path) -> dict[str, Any]:
    """Arguments for `Settings.checked`. Stage choices may stand under `stages`, or beside the other settings."""
    from seedtopics.tables.formats.text_files import TextFile
    from seedtopics.tables.reader import existing

    existing(path)
    try:
        text = TextFile(path).whole()
        given = _tidy_names(json.loads(text) if text.lstrip().startswith("{") else tomllib.loads(text))
        stages = _tidy_names(given.pop("stages", None) or {})
    except (ValueError, AttributeError) as error:
        raise SeedtopicsError(
            f'Could not read the settings in “{path}” ({error}); write one a line, such as calibration = "flow".'
        ) from error
    stages |= {field.name: given.pop(field.name) for field in fields(Stages) if field.name in given}
    if "preset" in given:
        given["preset"] = _tidy(given["preset"])
    return given | {"stages": {name: _tidy(choice) for name, choice in stages.items()}}


def _tidy_names(table: dict[str, Any]) -> dict[str, Any]:
    return {_tidy(name): value for name, value in table.items()}


def _tidy(word: Any) -> Any:
    return re.sub(r"[\s-]+", "_", word.strip().lower()).replace("tf_idf", "tfidf") if isinstance(word, str) else word
