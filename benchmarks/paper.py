"""BERT-Flow-VAE's Table 2, or its Figure 2, on each set's test rows: the mean and deviation over the VAE's seeds."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import torch
from tagging_sets import Case, argument_parser, cases

from seedtopics.analysis.accuracy.metrics import overall_scores
from seedtopics.cache import Cache
from seedtopics.cli.terminal import progress_bars
from seedtopics.folders import home_folder
from seedtopics.pretrained.hardware import best_hardware
from seedtopics.pretrained.training import random_seed
from seedtopics.progress import OnProgress, ignore_progress
from seedtopics.tables.tagged import THRESHOLD
from seedtopics.tagging.fit import Fit
from seedtopics.tagging.pooling import pool_sentences
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.vae.loss import TrainingData
from seedtopics.tagging.vae.paper import train_paper_vae

Choices = dict[str, Any]

ABLATIONS: dict[str, Choices] = {
    "BFV": {},
    "Whitening": {"calibration": "whitening"},
    "No flow": {"calibration": "none"},
    "[CLS]": {"pooling": "cls"},
    "Encoder only": {"vae": "encoder_only"},
}
# Each is a value of ω, and a seeded backend.
BACKENDS = {
    "Zero-shot": (1.0, "corex"),
    "CorEx": (0.0, "corex"),
    "Mixture": (0.5, "corex"),
    "Guided LDA": (0.0, "guided_lda"),
}
BUILD_UP: dict[str, Choices] = {
    "2 + BERT and encoder": {"schedule": False, "pooling": "mean", "vae": "encoder_only", "calibration": "none"},
    "3 + flow": {"schedule": False, "pooling": "mean", "vae": "encoder_only"},
    "4 + VAE": {"schedule": False, "pooling": "mean"},
    "5 + TF-IDF": {"schedule": False},
    "6 + schedule": {},
}


@dataclass(frozen=True)
class Experiment:
    """One set's experiments, each of which gives one set of metrics for each seed."""

    case: Case
    settings: Settings
    seeds: int
    on_progress: OnProgress

    def backend(self, name: str) -> list[dict[str, float]]:
        return [self._metrics(self._targets(name).logit(eps=1e-6))]

    def model(self, choices: Choices, backend: str = "Mixture") -> list[dict[str, float]]:
        return self._trained(choices, self._targets(backend), np.arange(len(self.case.corpus.sentences)))

    def supervised(self) -> list[dict[str, float]]:
        """Measure the encoder alone, taught with the train rows' labels. A sentence gets its text's."""
        corpus = self.case.corpus
        taught = ~self.case.is_test[corpus.mention_texts]
        targets = np.zeros((len(corpus.sentences), len(self.case.codebook)), dtype=np.float32)
        np.maximum.at(targets, corpus.mention_sentences[taught], self.case.labels[corpus.mention_texts[taught]])
        rows = np.unique(corpus.mention_sentences[taught])
        return self._trained(ABLATIONS["Encoder only"], torch.from_numpy(targets), rows)

    def _fit(self, choices: Choices) -> Fit:
        settings, cache = replace(self.settings, stages=choices), Cache(home_folder() / "cache")
        return Fit.of(self.case.corpus, self.case.codebook, settings, cache, self.on_progress)

    def _targets(self, backend: str) -> torch.Tensor:
        omega, seeded_backend = BACKENDS[backend]
        return self._fit({"seeded": seeded_backend}).weak_labels(self.on_progress).mixed(omega)

    def _trained(self, choices: Choices, targets: torch.Tensor, rows: np.ndarray) -> list[dict[str, float]]:
        fit, results = self._fit(choices), []
        embeddings, unused = fit.weak_labels(self.on_progress).features.calibrated, torch.zeros_like(targets)
        data = TrainingData(embeddings[rows], unused[rows], targets[rows])
        stages, hardware = fit.base.settings.stages_used, best_hardware().for_small_networks
        for seed in range(self.seeds):
            with random_seed(seed, hardware):
                encoder = train_paper_vae(data, self.settings.gamma, stages, hardware, ignore_progress)
            results.append(self._metrics(encoder(embeddings, unused)[0]))
        return results

    def _metrics(self, log_odds: torch.Tensor) -> dict[str, float]:
        softness = self.settings.head.scales.pooling_softness
        scores = pool_sentences(self.case.corpus, log_odds.numpy(), softness)[0][self.case.is_test]
        return overall_scores(self.case.labels[self.case.is_test], scores >= THRESHOLD, scores)


def table_rows(experiment: Experiment) -> Iterator[tuple[str, list[dict[str, float]]]]:
    for name, choices in ABLATIONS.items():
        yield name, experiment.model(choices)
    yield "Supervised encoder", experiment.supervised()
    for name in BACKENDS:
        yield name, experiment.backend(name)


def build_up_rows(experiment: Experiment) -> Iterator[tuple[str, list[dict[str, float]]]]:
    for backend in BACKENDS:
        yield f"{backend}: 1 backend only", experiment.backend(backend)
        for step, choices in BUILD_UP.items():
            yield f"{backend}: {step}", experiment.model(choices, backend)


def summarise(runs: list[dict[str, float]]) -> pd.Series:
    percent = 100 * pd.DataFrame(runs)
    means = percent.mean().map("{:.1f}".format)
    return means + percent.std().map(" ({:.1f})".format) if len(runs) > 1 else means


def main(argv: list[str] | None = None) -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--gamma", nargs="*", default=[], metavar="SET=GAMMA", help="sets whose γ is not 1")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--build-up", action="store_true", help="Figure 2, in place of the table")
    parser.add_argument("--encoder")
    parser.add_argument("--entailment-model")
    parser.set_defaults(codebooks=["short"])
    arguments = parser.parse_args(argv)
    for case in cases(arguments):
        settings = _settings(case, arguments)
        with progress_bars() as bars:
            rows = (build_up_rows if arguments.build_up else table_rows)(
                Experiment(case, settings, arguments.seeds, bars)
            )
            table = pd.DataFrame({name: summarise(runs) for name, runs in rows}).T
        print(f"\n{case.name}, {case.kind} codebook, γ = {settings.gamma:g}\n{table.to_string()}", flush=True)


def _settings(case: Case, arguments: argparse.Namespace) -> Settings:
    case.require_whole_fit()
    return Settings.checked(
        preset="paper",
        gamma=dict(pair.split("=") for pair in arguments.gamma).get(case.name, 1),
        language=case.corpus.language,
        encoder=arguments.encoder,
        entailment_model=arguments.entailment_model,
    )


if __name__ == "__main__":
    main()
