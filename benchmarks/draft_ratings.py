"""Drafts to be rated, and what the ratings in drafts/ say of them.

`write` drafts twenty topics for a file, with the library and without one of its packs. `score` counts the ratings.
"""

import argparse
from pathlib import Path

import pandas as pd

from seedtopics import Codebook
from seedtopics.cache import Cache
from seedtopics.codebook.library import library_packs
from seedtopics.discovery.topics import DRAFT
from seedtopics.folders import home_folder
from seedtopics.progress import ignore_progress
from seedtopics.tables.reader import open_table
from seedtopics.tables.roles import guess_roles
from seedtopics.tagging.settings import Settings
from seedtopics.workspace.searching import Search

_FOLDER, _COMMONEST = Path(__file__).parent / "drafts", 10


def write(file: Path, own_pack: str) -> None:
    table, packs = open_table(file).read(), library_packs()
    roles, rows = guess_roles(table), []
    ratings = roles.column(table, roles.rating, "rating").numbers.tolist() if roles.rating else []
    for method, used in {"draft": packs, "no pack": {n: pack for n, pack in packs.items() if n != own_pack}}.items():
        given = list(table.frame[roles.text]), DRAFT, Settings(), Cache(home_folder() / "cache"), ignore_progress
        draft = Search(*given, ratings=ratings, packs=used).run(20, 0, Codebook([]))[0].draft
        assert draft
        for topic in draft.kept:
            rows.append(
                (method, topic.group, topic.name, topic.description, ", ".join(topic.seeds), draft.share(topic.tagged))
            )
    print(pd.DataFrame(rows, columns=["method", "group", "topic", "description", "seeds", "share"]).to_csv(index=False))


def score() -> None:
    ratings, references = (
        pd.read_csv(_FOLDER / name, keep_default_na=False) for name in ("ratings.csv", "references.csv")
    )
    commonest = references.groupby("set").head(_COMMONEST).groupby("set")["topic"].agg(set)
    for (name, method), rows in ratings.groupby(["set", "method"]):
        found = commonest[name] & set(rows["reference"].str.split("|").explode())
        print(name, method, rows["rating"].value_counts().to_dict(), f"has {len(found)} of the {_COMMONEST} commonest")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["write", "score"])
    parser.add_argument("file", type=Path, nargs="?")
    parser.add_argument("--own-pack", default="", help="such as Clothing")
    given = parser.parse_args()
    if given.action == "write":
        write(given.file, given.own_pack)
    else:
        score()


if __name__ == "__main__":
    main()
