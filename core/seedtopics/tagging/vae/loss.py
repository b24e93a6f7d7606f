"""The topic-guided VAE's objective. Its latent mean has one dimension a topic, and sigmoid(μ) is the score."""

import math
from dataclasses import dataclass

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, mse_loss


@dataclass(frozen=True)
class TrainingData:
    """What a VAE is trained on: calibrated embeddings, and (sentences, topics) matrices."""

    embeddings: torch.Tensor
    weak_log_odds: torch.Tensor
    targets: torch.Tensor

    def part(self, rows: torch.Tensor, device: torch.device) -> "TrainingData":
        return TrainingData(*(matrix[rows].to(device) for matrix in vars(self).values()))


@dataclass(frozen=True)
class LossWeights:
    """Of the divergence (α), the topic loss (η), and the topic loss's positive half."""

    alpha: float
    eta: float
    positive: float = 1.0

    @classmethod
    def of_paper(cls, gamma: float, topics: int) -> "LossWeights":
        return cls(alpha=0.1 * math.sqrt(gamma), eta=0.1 * gamma * topics)

    def scheduled(self, epoch: int, epochs: int) -> "LossWeights":
        """A tenth of α in the first epoch, and half of η in the last."""
        alpha, eta = self.alpha / (10 if epoch == 0 else 1), self.eta / (2 if epoch == epochs - 1 else 1)
        return LossWeights(alpha, eta, self.positive)


def vae_loss(encoder: nn.Module, decoder: nn.Module | None, data: TrainingData, weights: LossWeights) -> torch.Tensor:
    """Each term is averaged over its own dimensions. With no decoder, only the topic loss is left."""
    mean, log_variance = (half.float() for half in encoder(data.embeddings, data.weak_log_odds))
    guidance = binary_cross_entropy_with_logits(mean, data.targets, pos_weight=mean.new_tensor(weights.positive))
    if decoder is None:
        return weights.eta * guidance
    # Drawn on the CPU, so that a seed gives the same noise on every device.
    sample = mean + torch.randn(mean.shape).to(mean.device) * (log_variance / 2).exp()
    divergence = (mean**2 + log_variance.exp() - log_variance - 1).mean() / 2
    return mse_loss(decoder(sample).float(), data.embeddings) + weights.alpha * divergence + weights.eta * guidance
