"""Fit a zero-shot backend's weights on the sets' train rows, and score them with each set left out in turn."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from tagging_sets import Case, argument_parser, cases
from torch.nn.functional import softplus

from seedtopics.cache import Cache
from seedtopics.folders import home_folder
from seedtopics.progress import ignore_progress
from seedtopics.tagging.model import POOLING_SOFTNESS
from seedtopics.tagging.network import mix
from seedtopics.tagging.pipeline import prepare
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.vae.quick import positive_weight

_STEPS = 80
_PENALTY = 0.003
_SOFTNESS_OF_F1 = 0.3
# Falling short of keyword search plus this many points costs extra, so that no set is traded away for the mean.
_WANTED_LEAD = 2
_SHORTFALL_COST = 8
_POOR_CODEBOOK_SHARE = {"names": 0.3, "careless": 0.3}
_DEFAULTS = Settings()


@dataclass(frozen=True)
class Trial:
    """A case's views and CorEx scores, with a row for each sentence of some of its texts."""

    views: torch.Tensor
    seeded: torch.Tensor
    texts: torch.Tensor
    labels: torch.Tensor
    keywords: float

    @classmethod
    def of(cls, case: Case, views: torch.Tensor, seeded: torch.Tensor, rows: np.ndarray) -> "Trial":
        kept = rows[case.corpus.mention_texts]
        sentences, texts = case.corpus.mention_sentences[kept], np.cumsum(rows)[case.corpus.mention_texts[kept]] - 1
        labels, found = (torch.from_numpy(matrix[rows]).float() for matrix in (case.labels, case.keyword_search()))
        return cls(
            views[sentences], seeded[sentences], torch.from_numpy(texts), labels, _f1(labels, found[None]).item()
        )

    def log_odds(self, weights: torch.Tensor) -> torch.Tensor:
        """What the default settings give without the VAE: (folds, views) → (folds, texts, topics)."""
        similarity = torch.einsum("stv,fv->fst", self.views, weights).sigmoid()
        means = mix(similarity, self.seeded, _DEFAULTS.omega_used).logit(eps=0.01)
        total = torch.full((len(weights), *self.labels.shape), 1e-12)
        total = total.index_add(1, self.texts, (means / POOLING_SOFTNESS).exp())
        counts = torch.bincount(self.texts, minlength=len(self.labels)).clamp(min=1)
        return POOLING_SOFTNESS * (total / counts[:, None]).log() + math.log(positive_weight(_DEFAULTS.gamma))

    def f1(self, weights: torch.Tensor) -> float:
        return _f1(self.labels, (self.log_odds(weights[None]) >= 0).float()).item()

    def loss(self, weights: torch.Tensor) -> torch.Tensor:
        lead = _f1(self.labels, (self.log_odds(weights) / _SOFTNESS_OF_F1).sigmoid()) - self.keywords
        return _SHORTFALL_COST * softplus(_WANTED_LEAD - lead) - lead


def _f1(labels: torch.Tensor, tagged: torch.Tensor) -> torch.Tensor:
    labelled = labels.any(dim=0)
    return 200 * ((tagged * labels).sum(dim=1) / (tagged + labels).sum(dim=1).clamp(min=1))[:, labelled].mean(dim=1)


def fit(trials: list[Trial], shares: torch.Tensor, view_names: list[str]) -> torch.Tensor:
    """One row of weights for each fold, given how much each trial counts in it: (trials, folds)."""
    # Views are strongly correlated, so the steps are taken on whitened ones.
    moments = torch.stack([(flat := trial.views.flatten(0, 1)).T @ flat / len(flat) for trial in trials]).mean(dim=0)
    whitening = torch.linalg.cholesky(moments + 1e-4 * torch.eye(len(moments))).inverse()
    start = torch.zeros(len(moments))
    start[[view_names.index(name) for name in ("constant", "usage", "probe")]] = torch.tensor([-4.0, 3.0, 3.0])
    step = torch.zeros(shares.shape[1], len(moments), requires_grad=True)
    optimiser = torch.optim.Adam([step], lr=0.1)
    decay = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, _STEPS)
    for _ in range(_STEPS):
        optimiser.zero_grad()
        weights = start + step @ whitening
        losses = torch.stack([trial.loss(weights) for trial in trials])
        ((losses * shares / shares.sum(dim=0)).sum() + _PENALTY * (weights[:, 1:] ** 2).sum()).backward()
        optimiser.step()
        decay.step()
    return (start + step @ whitening).detach()


def fold_shares(found: list[Case], groups: list[str]) -> pd.DataFrame:
    """A column for each group left out, and "all". Groups count equally, whatever their number of codebooks."""
    shares = pd.Series([_POOR_CODEBOOK_SHARE.get(case.kind, 1.0) for case in found])
    shares /= shares.groupby(groups).transform("sum")
    return pd.DataFrame({left_out: shares * (np.array(groups) != left_out) for left_out in [*groups, "all"]})


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--preset", default="balanced")
    parser.add_argument("--same", nargs="*", default=[], metavar="SET=SET", help="sets that share texts")
    arguments = parser.parse_args()
    # In other languages balanced has no entailment, and takes fast's weights.
    found = [case for case in cases(arguments) if case.corpus.language == "en" or arguments.preset == "fast"]
    train, test = [], []
    for case in found:
        case.require_whole_fit()
        settings = Settings.checked(preset=arguments.preset, language=case.corpus.language)
        guidance = prepare(case.corpus, case.codebook, settings, Cache(home_folder() / "cache"), ignore_progress)
        views = guidance.features.views
        train.append(Trial.of(case, views, guidance.seeded_targets, ~case.is_test))
        test.append(Trial.of(case, views, guidance.seeded_targets, case.is_test))
    view_names = guidance.zero_shot.view_names
    same = dict(pair.split("=") for pair in arguments.same)
    groups = [same.get(case.name, case.name) for case in found]
    shares = fold_shares(found, groups)
    weights = dict(zip(shares, fit(train, torch.tensor(shares.to_numpy()).float(), view_names), strict=True))
    rows = [
        (case.name, case.kind, trial.keywords, trial.f1(weights["all"]), trial.f1(weights[group]))
        for case, group, trial in zip(found, groups, test, strict=True)
    ]
    print(pd.DataFrame(rows, columns=["set", "codebook", "keywords", "fitted", "left out"]).round(1).to_string())
    print(pd.Series(weights["all"].numpy(), view_names).round(1).to_string())


if __name__ == "__main__":
    main()
