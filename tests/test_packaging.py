import os
import subprocess
import sys
import tomllib
import zipfile

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

from seedtopics.folders import web_folder
from seedtopics.pretrained.adapters import WEIGHTS
from seedtopics.pretrained.defaults import ENGLISH_READER, MULTILINGUAL_READER

USE_THE_WHEEL = """
from streamlit.testing.v1 import AppTest
from seedtopics.folders import web_folder
from seedtopics.codebook.library import library_packs
script = f"import runpy; runpy.run_path({str(web_folder() / 'app.py')!r})['main']()"
app = AppTest.from_string(script, default_timeout=120).run()
print(web_folder(), app.title[0].value, len(app.exception), len(library_packs()), sep="\\n")
"""


def test_the_wheel_carries_the_whole_app(tmp_path):
    (wheel,) = WheelBuilder(str(web_folder())).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    web = tmp_path / "site" / "seedtopics" / "web"
    assert (web / ".streamlit" / "config.toml").is_file()
    assert (web / "docs" / "glossary.md").is_file()
    assert (web.parent / "tagging" / "heads" / "similarity.json").is_file()
    for reader in (ENGLISH_READER, MULTILINGUAL_READER):
        assert 10**6 < (web.parent / "pretrained" / "adapters" / reader / WEIGHTS).stat().st_size <= 15 * 10**6
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "SEEDTOPICS_HOME": str(tmp_path / "home")}
    done = subprocess.run(
        [sys.executable, "-c", USE_THE_WHEEL], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == [str(web), "Which of your texts mention what?", "0", "31"], done.stderr


def test_the_requirements_install_from_wheels_and_are_the_packages_own():
    lines = (web_folder() / "requirements.txt").read_text(encoding="utf-8").splitlines()
    pinned = dict(line.split("==") for line in lines if "==" in line)
    assert "--only-binary :all:" in lines
    project = tomllib.loads((web_folder() / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    ranges = {requirement.name: requirement.specifier for requirement in map(Requirement, project["dependencies"])}
    assert pinned.keys() == ranges.keys()
    assert all(version in ranges[name] for name, version in pinned.items())
