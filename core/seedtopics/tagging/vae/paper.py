"""The VAE as published: it sees the calibrated embedding alone."""

from functools import partial

import torch
from torch import nn

from seedtopics.pretrained.hardware import Hardware
from seedtopics.pretrained.training import Trainer, decay_groups
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.presets import Stages
from seedtopics.tagging.vae.loss import LossWeights, TrainingData, vae_loss

_EPOCHS = 10
_BATCH = 512
_LEARNING_RATE = 1e-3
# An epoch of the paper's smallest set. A smaller file is read several times in one, or it would hardly train.
_FEWEST_ROWS_AN_EPOCH = 3300


class PaperEncoder(nn.Module):
    def __init__(self, topics: int, dimensions: int) -> None:
        super().__init__()
        self.hidden = nn.Sequential(
            nn.Linear(dimensions, 512), nn.LayerNorm(512), nn.PReLU(), nn.Linear(512, 768), nn.PReLU()
        )
        self.output = nn.Linear(768, 2 * topics)

    def forward(self, embeddings: torch.Tensor, weak_log_odds: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """μ and the log-variance, each (sentences, topics)."""
        return self.output(self.hidden(embeddings)).chunk(2, dim=1)


def _decoder(topics: int, dimensions: int) -> nn.Module:
    layers: list[nn.Module] = [nn.Linear(topics, 96), nn.LayerNorm(96)]
    for inputs, outputs in ((96, 196), (196, 384), (384, 512), (512, dimensions)):
        layers += [nn.PReLU(), nn.Linear(inputs, outputs)]
    return nn.Sequential(*layers)


def train_paper_vae(
    data: TrainingData, gamma: float, stages: Stages, hardware: Hardware, on_progress: OnProgress
) -> nn.Module:
    (count, topics), dimensions = data.targets.shape, data.embeddings.shape[1]
    encoder, decoder = PaperEncoder(topics, dimensions), _decoder(topics, dimensions)
    both = hardware.place(nn.ModuleList([encoder, decoder]))
    trainer = Trainer(decay_groups(both.parameters(), _LEARNING_RATE), hardware, _BATCH)

    def mean_loss(weights: LossWeights, rows: torch.Tensor) -> torch.Tensor:
        part = data.part(rows, hardware.device)
        return vae_loss(encoder, None if stages.vae == "encoder_only" else decoder, part, weights)

    for epoch in range(_EPOCHS):
        on_progress(Progress("Training the VAE", epoch, _EPOCHS))
        weights = LossWeights.of_paper(gamma, topics)
        if stages.schedule:
            weights = weights.scheduled(epoch, _EPOCHS)
        for rows in (torch.randperm(max(count, _FEWEST_ROWS_AN_EPOCH)) % count).split(_BATCH):
            trainer.step(partial(mean_loss, weights), rows)
    return encoder.cpu().requires_grad_(False)
