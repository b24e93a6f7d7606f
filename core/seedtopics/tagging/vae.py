"""The topic-guided VAE. Its latent mean has one dimension a topic, and sigmoid(μ) is the score."""

import math

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, mse_loss

from seedtopics.progress import OnProgress, Progress

_HIDDEN = 128
_STEPS = 200
_BATCH = 256
_LEARNING_RATE = 2e-3
_KL_WEIGHT = 0.02


class VaeEncoder(nn.Module):
    """Corrects the weak log-odds with what the embedding shows. Untrained, it changes nothing."""

    def __init__(self, topics: int, dimensions: int) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Linear(dimensions + topics, _HIDDEN), nn.LayerNorm(_HIDDEN), nn.PReLU())
        self.output = nn.Linear(_HIDDEN, 2 * topics)
        self.gain = nn.Parameter(torch.ones(topics))
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)

    def forward(self, embeddings: torch.Tensor, weak_log_odds: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """μ and the log-variance, each (sentences, topics)."""
        hidden = self.hidden(torch.cat([embeddings, weak_log_odds], dim=1))
        correction, log_variance = self.output(hidden).chunk(2, dim=1)
        return self.gain * weak_log_odds + correction, log_variance


def positive_weight(gamma: float) -> float:
    """The weight of the topic loss's positive half. A tag needs a target of about 1 / (1 + weight).

    In the paper a low γ tags more through the noise of a weakly guided μ. This gives γ that effect on any file.
    """
    return 1 + 2 / (3 * math.sqrt(gamma))


def train_vae(
    embeddings: torch.Tensor,
    weak_log_odds: torch.Tensor,
    targets: torch.Tensor,
    gamma: float,
    seed: int,
    on_progress: OnProgress,
) -> VaeEncoder:
    """Reconstruct the calibrated embeddings while μ follows the target matrix."""
    topics, dimensions = targets.shape[1], embeddings.shape[1]
    weight = torch.tensor(positive_weight(gamma))
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        encoder = VaeEncoder(topics, dimensions)
        decoder = nn.Sequential(nn.Linear(topics, _HIDDEN), nn.PReLU(), nn.Linear(_HIDDEN, dimensions))
        optimiser = torch.optim.AdamW([*encoder.parameters(), *decoder.parameters()], lr=_LEARNING_RATE, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, _STEPS)
        for step in range(_STEPS):
            rows = torch.randint(len(embeddings), (_BATCH,))
            mean, log_variance = encoder(embeddings[rows], weak_log_odds[rows])
            sample = mean + torch.randn_like(mean) * (log_variance / 2).exp()
            reconstruction = mse_loss(decoder(sample), embeddings[rows])
            divergence = (mean**2 + log_variance.exp() - log_variance - 1).mean() / 2
            guidance = binary_cross_entropy_with_logits(mean, targets[rows], pos_weight=weight)
            loss = reconstruction + 0.1 * topics * (_KL_WEIGHT * math.sqrt(gamma) * divergence + gamma * guidance)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            on_progress(Progress("Training the VAE", step + 1, _STEPS))
    return encoder.requires_grad_(False)
