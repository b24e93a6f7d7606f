"""The tests use the real default models, which the first run downloads."""

import os
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

from seedtopics import Codebook
from seedtopics.cli import main
from seedtopics.folders import web_folder
from seedtopics.garbage import collect_less_often
from seedtopics.naming.names import TopicName
from seedtopics.study.design import Design, StudyTopic

pytest_plugins = ["chatting", "guest_survey", "made_up_runs", "planted_topics", "tagged_sample"]

collect_less_often()

# Workers that each took every core would spend their time waiting for each other.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["OMP_NUM_THREADS"] = "1"

settings.register_profile("repeatable", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("repeatable")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The slowest files go first, so that no worker is left with one at the end."""
    items.sort(key=lambda item: item.get_closest_marker("browser") is None)


@pytest.fixture(scope="session", autouse=True)
def scratch_home(tmp_path_factory):
    """One home for all tests: it keeps them out of the user's own, and lets them share embeddings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEEDTOPICS_HOME", str(tmp_path_factory.mktemp("home")))
        # A developer's own chat model must get none of the tests' texts.
        for name in ("URL", "MODEL", "KEY", "PARALLEL"):
            patch.delenv(f"SEEDTOPICS_LLM_{name}", raising=False)
        yield


@pytest.fixture(scope="session")
def sample_folder():
    return web_folder() / "assets" / "sample"


@pytest.fixture(scope="session")
def sided_sample(sample_folder):
    return pd.read_csv(sample_folder / "reviews.csv", dtype=str, keep_default_na=False)


@pytest.fixture(scope="session")
def sided_codebook(sample_folder):
    return Codebook.read(sample_folder / "codebook.csv")


@pytest.fixture(scope="session")
def sample(sided_sample, sided_codebook):
    """Labelled with the topics' groups, which are the subjects in `codebook`."""
    subjects = {topic.name: topic.group or topic.name for topic in sided_codebook}
    labels = sided_sample["labels"].str.split("|").map(lambda names: dict.fromkeys(subjects.get(n, "") for n in names))
    return sided_sample.assign(labels=labels.map("|".join))


@pytest.fixture(scope="session")
def reviews(sample):
    return list(sample["review"])


@pytest.fixture(scope="session")
def codebook():
    return Codebook.read(Path(__file__).with_name("subjects.csv"))


@pytest.fixture(scope="session")
def tagger(codebook, reviews):
    from seedtopics import Tagger

    return Tagger(codebook, "fast").fit(reviews)


@pytest.fixture(scope="session")
def tags(tagger, reviews):
    return tagger.tag(reviews)


@pytest.fixture(scope="session")
def design():
    """Twelve topics in three subjects, and three methods. Each has ten labels a topic, of which the first is shared."""
    topics = [
        StudyTopic(str(n), [f"term{n}x{m}" for m in range(12)], subject="xyz"[n % 3], passages=[f"Passage {n}."])
        for n in range(12)
    ]
    labels = [
        TopicName(
            topic.id, rank, f"{method} {topic.id} {rank}" if rank > 1 else f"shared {topic.id}", method, rank % 2 == 0
        )
        for topic in topics
        for method in ("first", "second", "third")
        for rank in range(1, 11)
    ]
    return Design(topics, labels, ["first", "second", "third"])


@pytest.fixture(scope="session")
def password_file():
    """Holds "a long phrase". Copying it into a home saves the slow hash."""
    return Path(__file__).parent / "workspace" / "formats" / "1" / "home" / "password.json"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in an empty folder, and return its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    # --home changes it, and this has it put back.
    monkeypatch.setenv("SEEDTOPICS_HOME", os.environ["SEEDTOPICS_HOME"])

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run
