"""GNU PSPP, which shares no code with pyreadstat, as the other reader and writer of SPSS files."""

import io
import os
import shutil
import subprocess

import pandas as pd
import pytest


def run_pspp(folder, syntax):
    """What it prints, as CSV."""
    if shutil.which("pspp") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PSPP is not on PATH.")
    (folder / "job.sps").write_text(f"SET LOCALE='UTF-8'.\n{syntax}\n", encoding="utf-8")
    command = ["pspp", "--syntax-encoding=UTF-8", "-O", "format=csv", "job.sps"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert (done.returncode, "warning" in done.stdout) == (0, False), done.stdout
    return done.stdout


def read_with_pspp(path, cells="VALUES"):
    """The cells as text, with their codes or their LABELS, and the variables' labels by name."""
    save = f"SAVE TRANSLATE /OUTFILE='cells.csv' /TYPE=CSV /FIELDNAMES /REPLACE /CELLS={cells}."
    printed = run_pspp(path.parent, f"GET FILE='{path.name}'.\n{save}\nDISPLAY LABELS.")
    frame = pd.read_csv(path.with_name("cells.csv"), dtype=str, keep_default_na=False).replace(" ", "")
    return frame, pd.read_csv(io.StringIO(printed), skiprows=1, index_col="Name")["Label"].to_dict()
