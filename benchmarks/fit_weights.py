"""Fit a head's weights on the sets' train rows, score them with each set left out in turn, and write its file."""

import argparse
import json
import math
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from tagging_sets import Case, argument_parser, cases
from torch.nn.functional import softplus

from seedtopics.cache import Cache
from seedtopics.folders import home_folder
from seedtopics.progress import ignore_progress
from seedtopics.tagging.fit import Fit
from seedtopics.tagging.heads import head_name, head_path
from seedtopics.tagging.network import mix
from seedtopics.tagging.pooling import pool
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.vae.quick import positive_weight

_STEPS = 80
_PENALTY = 0.003
_SOFTNESS_OF_F1 = 0.3
# With a reader, F1 alone would push every score to 0 or 1, which leaves γ and the thresholds nothing to move.
_LOG_LOSS_COST = 8
# Falling short of the rival plus this many points costs extra, so that no set is traded away for the mean.
_WANTED_LEAD = 1
_SHORTFALL_COST = 6
_POOR_CODEBOOK_SHARE = {"names": 0.3, "careless": 0.3, "undescribed": 0.5, "pair": 0.2, "partial": 0}
# Pairs that are further than this from a tag under the present weights are left out, which is most of them.
_LEAST_SCORE, _LEAST_LOG_ODDS = 0.002, -6
# For `fast`. The sets are too large to say anything about the first, and have too many topics for the second.
_NOT_FITTED = {name: Settings("fast").head.weights[name] for name in ("hit in a small file", "miss among few topics")}
_DEFAULTS = Settings()


@dataclass(frozen=True)
class Trial:
    """Some of a case's texts, with a row for each pair of a sentence and a topic. `cells` number texts × topics."""

    views: torch.Tensor
    seeded: torch.Tensor
    cells: torch.Tensor
    sentence_counts: torch.Tensor
    labels: torch.Tensor
    softness: float

    @classmethod
    def of(cls, case: Case, fit: Fit, rows: np.ndarray) -> "Trial":
        kept = rows[case.corpus.mention_texts]
        sentences = torch.from_numpy(case.corpus.mention_sentences[kept])
        texts = torch.from_numpy(np.cumsum(rows)[case.corpus.mention_texts[kept]] - 1)
        weak = fit.weak_labels(ignore_progress)
        features, labels = weak.features, torch.from_numpy(case.labels[rows]).float()
        mentions, topics = ((features.zero_shot >= _LEAST_SCORE) | (features.hits > 0))[sentences].nonzero().T
        pairs, counts = (sentences[mentions], topics), torch.bincount(texts, minlength=len(labels)).clamp(min=1)
        cells, softness = texts[mentions] * labels.shape[1] + topics, fit.base.head.scales.pooling_softness
        return cls(features.views[pairs], weak.seeded[pairs], cells, counts, labels, softness)

    def log_odds(self, weights: torch.Tensor) -> torch.Tensor:
        """Return what the default settings give without the VAE: (folds, views) → (folds, texts, topics)."""
        means = mix((weights @ self.views.T).sigmoid(), self.seeded, _DEFAULTS.omega_used).logit(eps=0.01)
        pooled = pool(means.T, self.cells, self.sentence_counts.repeat_interleave(self.labels.shape[1]), self.softness)
        return pooled.float().T.unflatten(1, self.labels.shape) + math.log(positive_weight(_DEFAULTS.gamma))

    def f1(self, weights: torch.Tensor) -> float:
        return _f1(self.labels, (self.log_odds(weights[None]) >= 0).float()).item()

    def loss(self, weights: torch.Tensor, rival: float, log_loss_cost: float) -> torch.Tensor:
        """Return each fold's loss, from a soft F1 and the log-loss for each label."""
        log_odds = self.log_odds(weights)
        lead = _f1(self.labels, (log_odds / _SOFTNESS_OF_F1).sigmoid()) - rival
        plain = (log_odds - math.log(positive_weight(_DEFAULTS.gamma))).clamp(min=_LEAST_LOG_ODDS)
        log_loss = softplus(plain * (1 - 2 * self.labels)).sum(dim=(1, 2)) / self.labels.sum()
        return _SHORTFALL_COST * softplus(_WANTED_LEAD - lead) - lead + log_loss_cost * log_loss


def _f1(labels: torch.Tensor, tagged: torch.Tensor) -> torch.Tensor:
    labelled = labels.any(dim=0)
    return 200 * ((tagged * labels).sum(dim=1) / (tagged + labels).sum(dim=1).clamp(min=1))[:, labelled].mean(dim=1)


def fit_weights(trials: list[Trial], rivals: list[float], shares: torch.Tensor, view_names: list[str]) -> torch.Tensor:
    """Return a row of weights for each fold, given each trial's F1 to beat and how much it counts: (trials, folds)."""
    # Views are strongly correlated, so the steps are taken on whitened ones.
    moments = torch.stack([trial.views.T @ trial.views / len(trial.views) for trial in trials]).mean(dim=0)
    whitening = torch.linalg.cholesky(moments + 1e-3 * torch.eye(len(moments))).inverse()
    pinned = {} if "verdict" in view_names else _NOT_FITTED
    whitening = whitening * torch.tensor([name not in pinned for name in view_names])
    # Not the present weights, which have seen the sets that are to be left out.
    plain = {"prior": 3.0, "verdict": 2.0} if "prior" in view_names else {"constant": -4.0, "usage": 3.0, "probe": 3.0}
    start = torch.tensor([(plain | pinned).get(name, 0.0) for name in view_names])
    cost = _LOG_LOSS_COST if "verdict" in view_names else 0
    step = torch.zeros(shares.shape[1], len(moments), requires_grad=True)
    optimiser = torch.optim.Adam([step], lr=0.1)
    decay = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, _STEPS)
    for _ in range(_STEPS):
        optimiser.zero_grad()
        weights = start + step @ whitening
        losses = torch.stack([trial.loss(weights, rival, cost) for trial, rival in zip(trials, rivals, strict=True)])
        ((losses * shares / shares.sum(dim=0)).sum() + _PENALTY * (weights[:, 1:] ** 2).sum()).backward()
        optimiser.step()
        decay.step()
    return (start + step @ whitening).detach()


def fold_shares(found: list[Case], groups: list[str], counts: dict[str, float]) -> pd.DataFrame:
    """Return a column for each group left out, and "all". A group counts once unless stated, whatever its codebooks."""
    shares = pd.Series([_POOR_CODEBOOK_SHARE.get(case.kind, 1.0) for case in found])
    shares *= [counts.get(group, 1.0) for group in groups] / shares.groupby(groups).transform("sum")
    return pd.DataFrame({left_out: shares * (np.array(groups) != left_out) for left_out in [*groups, "all"]})


def _fit(case: Case, preset: str, reader: str | None = None) -> Fit:
    settings = Settings.checked(preset=preset, language=case.corpus.language, entailment_model=reader)
    return Fit.of(case.corpus, case.codebook, settings, Cache(home_folder() / "cache"), ignore_progress)


def _rival_f1s(case: Case, preset: str) -> list[float]:
    """Return the F1 to beat on the train and the test rows: keyword search's for `fast`, and otherwise `fast`'s."""
    splits = ~case.is_test, case.is_test
    if preset == "fast":
        labels, found = case.labels.astype(np.float32), case.keyword_search().astype(np.float32)
        return [_f1(torch.from_numpy(labels[rows]), torch.from_numpy(found[rows])[None]).item() for rows in splits]
    fast = _fit(case, "fast")
    return [Trial.of(case, fast, rows).f1(fast.base.network.zero_shot.weights) for rows in splits]


def _arguments(argv: list[str] | None) -> argparse.Namespace:
    parser = argument_parser(__doc__)
    parser.add_argument("--preset", default="balanced", choices=["fast", "balanced", "thorough"])
    parser.add_argument("--entailment-model", help="a reader to fit a head for, in place of the preset's")
    parser.add_argument("--out", type=Path, help="where the head goes (default: the package's file for that reader)")
    parser.add_argument("--same", nargs="*", default=[], metavar="SET=SET", help="sets that share texts")
    parser.add_argument("--twice", nargs="*", default=[], metavar="SET", help="sets that count double")
    return parser.parse_args(argv)


def main(argv: list[str] | None = None) -> None:
    arguments = _arguments(argv)
    # In other languages there is another reader, which takes the English one's head.
    found = [case for case in cases(arguments) if case.corpus.language == "en" or arguments.preset == "fast"]
    train, test = [], []
    for case in found:
        case.require_whole_fit()
        fit = _fit(case, arguments.preset, arguments.entailment_model)
        train.append(Trial.of(case, fit, ~case.is_test))
        test.append(Trial.of(case, fit, case.is_test))
        print(f"Prepared {case.name}, {case.kind}", flush=True)
    view_names = list(fit.base.head.weights)
    same = dict(pair.split("=") for pair in arguments.same)
    groups = [same.get(case.name, case.name) for case in found]
    shares = fold_shares(found, groups, dict.fromkeys(arguments.twice, 2.0))
    rivals, test_rivals = map(list, zip(*(_rival_f1s(case, arguments.preset) for case in found), strict=True))
    by_fold = fit_weights(train, rivals, torch.tensor(shares.to_numpy()).float(), view_names)
    weights = dict(zip(shares, by_fold, strict=True))
    rows = [
        (case.name, case.kind, rival, trial.f1(weights["all"]), trial.f1(weights[group]))
        for case, group, trial, rival in zip(found, groups, test, test_rivals, strict=True)
    ]
    print(pd.DataFrame(rows, columns=["set", "codebook", "rival", "fitted", "left out"]).round(1).to_string())
    fitted = {name: round(weight, 1) for name, weight in zip(view_names, weights["all"].tolist(), strict=True)}
    reader, backend = fit.base.settings.entailment_model_used, fit.base.settings.stages_used.zero_shot
    path = arguments.out or head_path(head_name(reader, backend) if reader else backend)
    heads = {path: fit.base.head}
    # `thorough` reads more pairs with the same reader, and weighs them alike.
    if reader and arguments.preset == "balanced" and not (arguments.out or arguments.entailment_model):
        closer = Settings("thorough").head
        heads[head_path(head_name(reader, closer.backend))] = closer
    for path, head in heads.items():
        path.write_text(json.dumps(asdict(replace(head, weights=fitted)), indent=1) + "\n", encoding="utf-8")
        print(f"Wrote {path}: {fitted}")


if __name__ == "__main__":
    main()
