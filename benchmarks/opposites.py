"""Whether a preset tells opposite topics apart, on probe sentences that are tagged among real reviews."""

import argparse
from pathlib import Path

import pandas as pd

from seedtopics import Tagger


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path, help="with a column text")
    parser.add_argument("codebook", type=Path)
    parser.add_argument("probes", type=Path, help="text, and the topics that it has and lacks, joined by |")
    parser.add_argument("--opposites", nargs=2, default=["Runs large", "Runs small"], metavar="TOPIC")
    parser.add_argument("--presets", nargs="*", default=["fast", "balanced", "thorough"])
    parser.add_argument("--texts", type=int, default=300)
    arguments = parser.parse_args()
    reviews = pd.read_csv(arguments.reviews)["text"].dropna().sample(arguments.texts, random_state=0)
    probes, (first, second) = pd.read_csv(arguments.probes, keep_default_na=False), arguments.opposites
    for preset in arguments.presets:
        tags = Tagger(arguments.codebook, preset).fit_tag([*probes["text"], *reviews])
        tagged, wrong = pd.DataFrame(tags.tagged, columns=tags.codebook.names), []
        for row, (text, *cells) in enumerate(probes[["text", "has", "lacks"]].to_numpy()):
            has, lacks = (set(filter(None, cell.split("|"))) for cell in cells)
            given = set(tagged.columns[tagged.loc[row]])
            if mistaken := sorted((has - given) | (lacks & given)):
                wrong.append(f"  {text} ({', '.join(mistaken)})")
        real = tagged[len(probes) :]
        print(
            f"{preset}: {len(probes) - len(wrong)} of {len(probes)} probes right; {second} {real[second].mean():.0%}; "
            f"{(real[first] & real[second]).sum()} of {real[first].sum()} {first} are also {second}",
            *wrong,
            sep="\n",
            flush=True,
        )


if __name__ == "__main__":
    main()
