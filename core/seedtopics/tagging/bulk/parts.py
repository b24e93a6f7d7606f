"""Tagging a file of any length, a part at a time. Finished parts wait on disk until the result is written."""

import heapq
import math
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from seedtopics.cache import Arrays, Cache, content_key
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import home_folder
from seedtopics.hashing import fingerprint
from seedtopics.pretrained.memory import keep_memory_level
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.saving import ModelFiles
from seedtopics.tagging.tags import Tags

if TYPE_CHECKING:
    from seedtopics.tables.reader import Table, TableReader
    from seedtopics.tagging.model import Model

STEP = "Tagging"
_PARTS = "parts"


class Part(NamedTuple):
    key: str
    texts: list[str]


# Gives each part's key and tags, in any order. It may report how far it is with the part in hand.
TagParts = Callable[[Iterable[Part], OnProgress], Iterator[tuple[str, Arrays]]]


class BulkTagging:
    """A part is known by its texts and the model, so a stopped run goes on even if the file has grown since."""

    def __init__(
        self,
        files: ModelFiles,
        reader: "TableReader",
        texts_of: "Callable[[Table], list[str]]",
        evidence: bool,
        folder: Path,
    ) -> None:
        self._files, self._reader, self._texts_of = files, reader, texts_of
        self._evidence, self._folder = evidence, folder
        self._identity, self._finished = files.identity, Cache(folder, most_bytes=math.inf)
        self.resumed_rows = 0

    def tag(self, tag_parts: TagParts, rows: int, on_progress: OnProgress) -> None:
        """Tag the parts that are not finished. The file has this many rows."""
        done = 0

        def unfinished() -> Iterator[Part]:
            nonlocal done
            for _, part in self._parts():
                if self._finished.get(_PARTS, part.key) is None:
                    yield part
                else:
                    done, self.resumed_rows = done + len(part.texts), self.resumed_rows + len(part.texts)

        def report(progress: Progress) -> None:
            on_progress(Progress(STEP, done + progress.done, rows) if progress.step == STEP else progress)

        for key, arrays in tag_parts(unfinished(), report):
            self._finished.put(_PARTS, key, arrays)
            done += len(arrays["keys"])
            report(Progress(STEP, 0, 0))

    def here(self, parts: Iterable[Part], on_progress: OnProgress) -> Iterator[tuple[str, Arrays]]:
        """`TagParts` in this process. The part in hand keeps what it has read, so a stop loses only seconds."""
        model, in_hand = self._files.load(), self._folder / "in hand"
        # A chat model's answers are paid for, and so outlast the run.
        cache = home_folder() / "cache" if model.briefing else in_hand
        for part in parts:
            yield part.key, tag_part(model, self._files, part.texts, self._evidence, Cache(cache), on_progress)
            shutil.rmtree(in_hand, ignore_errors=True)

    def results(self) -> Iterator[tuple["Table", Tags]]:
        """In the file's order."""
        for chunk, part in self._parts():
            if (arrays := self._finished.get(_PARTS, part.key)) is None:
                raise SeedtopicsError(
                    "The file or its finished parts changed during the run; run the same command again."
                )
            yield chunk, Tags.from_arrays(arrays, self._files.codebook)

    def forget(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _parts(self) -> Iterator[tuple["Table", Part]]:
        for chunk in self._reader.chunks():
            texts = self._texts_of(chunk)
            yield chunk, Part(content_key(self._identity, self._evidence, texts), texts)


def tag_part(
    model: "Model", files: ModelFiles, texts: list[str], evidence: bool, cache: Cache, on_progress: OnProgress
) -> Arrays:
    """Its progress is in rows."""

    def report(progress: Progress) -> None:
        on_progress(
            Progress(STEP, progress.done * len(texts) // progress.total, len(texts))
            if progress.step == STEP
            else progress
        )

    keep_memory_level()
    tags = model.tag(model.settings.corpus(texts), cache, report).in_order_of(files.codebook)
    return (tags if evidence else replace(tags, sentences=[])).to_arrays()


def sample_texts(chunks: Iterable[Iterable[str]], count: int) -> list[str]:
    """Distinct texts, chosen by their hash, so that the rows' order does not matter."""
    sample: list[str] = []
    for texts in chunks:
        sample = heapq.nsmallest(count, {*sample, *texts}, key=fingerprint)
    return sample
