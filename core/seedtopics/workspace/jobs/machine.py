"""What the worker has found out about this machine, for the pages, which never load torch."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from seedtopics.folders import writing

_FILE = "machine.json"


@dataclass(frozen=True)
class Machine:
    has_gpu: bool
    operations_a_second: float
    note: str = ""


def measure_machine(home: Path) -> None:
    from seedtopics.pretrained.hardware import best_hardware

    hardware = best_hardware()
    machine = Machine(hardware.device.type != "cpu", hardware.operations_a_second(), hardware.note)
    with writing(home / _FILE) as scratch:
        scratch.write_text(json.dumps(asdict(machine)), encoding="utf-8")


def known_machine(home: Path) -> Machine | None:
    """None until a worker has started for the first time."""
    try:
        return Machine(**json.loads((home / _FILE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
