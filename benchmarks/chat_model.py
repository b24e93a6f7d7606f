"""The preset llm: a recording replayed through a stand-in server, its speed there, or a real server's score."""

import argparse
import time
from collections.abc import Sequence
from functools import partial
from multiprocessing import Process, Queue
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from stand_in_server import MODEL, Asked, Response, StandIn, tagging

from seedtopics.analysis.accuracy.metrics import macro_average, score_tags
from seedtopics.cache import Cache
from seedtopics.chat.briefing import Briefing
from seedtopics.chat.connection import Connection, at_a_time, connecting, from_environment
from seedtopics.codebook.topics import Codebook
from seedtopics.progress import ignore_progress
from seedtopics.readers.chat import ChatReader
from seedtopics.tagging.fit import Fit
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.tuning import Tuning
from seedtopics.text.markup import readable_line

_SETTINGS = Settings("llm")
_OTHER_POINTS = (0.1, 0.9), (0.3, 0.9), (5, 0.9), (20, 0.9), (1, 0.0), (1, 0.5), (1, 1.0)
_DELAY_SECONDS, _TIMED_TEXTS = 0.05, 2000


def read_rows(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def matrix(cells: Sequence[str], codebook: Codebook) -> np.ndarray:
    return np.array([[name in cell.split("|") for name in codebook.names] for cell in cells])


def scores(labels: np.ndarray, tagged: np.ndarray, codebook: Codebook) -> str:
    mean = 100 * macro_average(score_tags(labels, tagged, codebook.names))
    return f"precision {mean['precision']:.1f}, recall {mean['recall']:.1f}, F1 {mean['f1']:.1f}"


def replay(folder: Path, cache: Cache) -> None:
    """The recording has no quotes, so each text stands for its own."""
    codebook, recorded = Codebook.read(folder / "codebook.csv"), read_rows(folder / "chat_model.csv")
    rows = read_rows(folder / "data.csv").set_index("id").loc[recorded["id"]]
    labels, replies = (
        matrix(rows["labels"], codebook),
        dict(zip(map(readable_line, rows["text"]), recorded["labels"], strict=True)),
    )

    def respond(asked: Asked) -> Response:
        return tagging(asked, [(name, asked.text) for name in replies[asked.text].split("|")])

    with StandIn(respond) as server, connecting(lambda: Connection(server.url, MODEL)):
        fit = Fit.of(_SETTINGS.corpus(rows["text"]), codebook, _SETTINGS, cache, ignore_progress)
    print(f"{folder.name}: {len(rows)} texts, {len(server.asked)} requests")
    print(f"  the recording: {scores(labels, matrix(recorded['labels'], codebook), codebook)}")
    for point in (_SETTINGS.tuning.point, *_OTHER_POINTS):
        tags = fit.tag(fit.model(Tuning(*point), [], ignore_progress), ignore_progress)
        print(f"  llm at γ {point[0]:g}, ω {point[1]:g}: {scores(labels, tags.tagged, codebook)}")


def serve_slowly(addresses: "Queue[str]") -> None:
    def respond(asked: Asked) -> Response:
        time.sleep(_DELAY_SECONDS)
        return tagging(asked, [(name, asked.text) for name in asked.topics[len(asked.text) % 8 :: 8]])

    addresses.put((server := StandIn(respond)).url)
    server.serve_forever()


def speed(folder: Path, cache: Cache) -> None:
    """The server has a process of its own, as a real one has."""
    codebook, rows = Codebook.read(folder / "codebook.csv"), read_rows(folder / "data.csv")
    texts = _SETTINGS.corpus(rows["text"]).sentences
    texts = [f"{texts[n % len(texts)]} ({n})" for n in range(_TIMED_TEXTS)]
    addresses: Queue[str] = Queue()
    (server := Process(target=serve_slowly, args=[addresses], daemon=True)).start()
    connection, ideal = Connection(addresses.get(), MODEL), len(texts) * _DELAY_SECONDS / at_a_time()
    with connecting(lambda: connection):
        started = time.monotonic()
        ChatReader(Briefing(MODEL), codebook, "en").read_ahead(texts, cache, ignore_progress)
        asked = time.monotonic()
        server.kill()
        fit = Fit.of(_SETTINGS.corpus(texts), codebook, _SETTINGS, cache, ignore_progress)
        fit.tag(fit.base, ignore_progress)
    asking, rest = asked - started, time.monotonic() - asked
    print(f"{folder.name}: {len(texts):,} requests about {len(codebook)} topics in {asking:.1f} s")
    print(f"  {asking / ideal:.2f} times the ideal of {ideal:.1f} s; the rest of the run took {rest:.1f} s")


def real(folder: Path, cache: Cache, most_texts: int) -> None:
    codebook, rows = Codebook.read(folder / "codebook.csv"), read_rows(folder / "data.csv")
    rows = rows[rows["split"] == "test"].head(most_texts)
    for preset in ("llm", "balanced"):
        started, settings = time.monotonic(), Settings(preset)
        fit = Fit.of(settings.corpus(rows["text"]), codebook, settings, cache, ignore_progress)
        tags, seconds = fit.tag(fit.base, ignore_progress), time.monotonic() - started
        read = scores(matrix(rows["labels"], codebook)[~tags.unread], tags.tagged[~tags.unread], codebook)
        print(f"{folder.name}, {preset}: {len(rows)} texts, {tags.unread.sum()} unread, {seconds:.0f} s: {read}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["replay", "speed", "real"])
    parser.add_argument("sets", type=Path, nargs="+", help="folders with data.csv, codebook.csv and chat_model.csv")
    parser.add_argument("--llm-url", help="for real")
    parser.add_argument("--llm-model", help="for real")
    parser.add_argument("--most-texts", type=int, default=40, help="for real: the first test rows")
    options = parser.parse_args()
    measure = {"replay": replay, "speed": speed, "real": partial(real, most_texts=options.most_texts)}[options.what]
    for folder in options.sets:
        with TemporaryDirectory() as scratch, connecting(partial(from_environment, options.llm_url, options.llm_model)):
            measure(folder, Cache(Path(scratch)))  # type: ignore[operator]


if __name__ == "__main__":
    main()
