"""Make two more labelled sets: run-on answers from hotel's sentences, and many close topics from tagged questions."""

import argparse
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd

_ANSWERS_A_SPLIT, _MOST_REMARKS, _MOST_REMARK_WORDS = 600, 4, 10
_TOPICS, _TITLES_A_TOPIC = 64, 40
# Tags that other tags are part of, or that name no subject.
_BROAD = {
    "human-biology", "genetics", "evolution", "biochemistry", "molecular-biology", "cell-biology", "physiology",
    "homework", "terminology", "zoology", "molecular-genetics", "dna", "theoretical-biology", "medicine",
}  # fmt: skip


def run_on_answers(hotel: pd.DataFrame) -> pd.DataFrame:
    """Short sentences strung together, with no capital or punctuation to split them by."""
    short, generator, rows = (
        hotel[hotel["text"].str.split().str.len() <= _MOST_REMARK_WORDS],
        np.random.default_rng(0),
        [],
    )
    for split, part in short.groupby("split"):
        for _ in range(_ANSWERS_A_SPLIT):
            remarks = part.iloc[generator.choice(len(part), generator.integers(1, _MOST_REMARKS + 1), replace=False)]
            labels = {label for cell in remarks["labels"] for label in cell.split("|") if label}
            text = " ".join(re.findall(r"\w+", " ".join(remarks["text"]))).lower()
            rows.append((text, split, "|".join(sorted(labels))))
    return pd.DataFrame(rows, columns=["text", "split", "labels"])


def titles_by_tag(questions: pd.DataFrame) -> pd.DataFrame:
    """Titles that have just one of the commonest narrow tags."""
    tags = questions["tags"].str.split()
    topics = [tag for tag in tags.explode().value_counts().index if tag not in _BROAD][:_TOPICS]
    tags = tags.map(lambda listed: [tag for tag in listed if tag in topics])
    rows = pd.DataFrame({"text": questions["title"], "labels": tags.str[0].str.replace("-", " ")})[tags.map(len) == 1]
    rows = rows.sample(frac=1, random_state=0).groupby("labels").head(_TITLES_A_TOPIC)
    return rows.assign(split=np.where(np.arange(len(rows)) % 2, "test", "train"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of sets, which has hotel and gets runon and biology")
    parser.add_argument("questions", type=Path, help="Biology Stack Exchange's questions, with title and tags")
    arguments = parser.parse_args()
    hotel, runon, biology = (arguments.data / name for name in ("hotel", "runon", "biology"))
    for folder in (runon, biology):
        folder.mkdir(exist_ok=True)
    run_on_answers(pd.read_csv(hotel / "data.csv", keep_default_na=False)).to_csv(runon / "data.csv", index=False)
    shutil.copyfile(hotel / "codebook.csv", runon / "codebook.csv")
    titles = titles_by_tag(pd.read_csv(arguments.questions))
    titles.to_csv(biology / "data.csv", index=False)
    codebook = pd.DataFrame({"topic": sorted(set(titles["labels"])), "seed_words": ""})
    codebook.to_csv(biology / "codebook.csv", index=False)


if __name__ == "__main__":
    main()
