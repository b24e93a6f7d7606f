"""The quick presets' VAE: it sees the weak log-odds beside the embedding, and learns what to add to them."""

from functools import partial

import torch
from torch import nn

from seedtopics.pretrained.hardware import Hardware
from seedtopics.pretrained.training import Trainer, decay_groups, one_thread
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.presets import Stages
from seedtopics.tagging.vae.loss import LossWeights, TrainingData, vae_loss

# Tune trains 72 of these. A wider decoder or longer training gains nothing.
_DECODER_HIDDEN = 32
_EPOCHS = 10
_STEPS_AN_EPOCH = 7
_BATCH = 128
_LEARNING_RATE = 2.5e-2
# The output's weights learn this much slower, and the weak labels count this much more than in the paper. Otherwise
# what the VAE adds for the sake of reconstruction shuffles the sentences that the weak labels rank well.
_OUTPUT_RATE_SHARE, _GUIDANCE = 0.03, 10
# Times α and the number of topics, so that the pull of μ towards 0 is the same with any codebook.
# A stronger pull shrinks clear mentions too, and long texts lose their tags.
_DIVERGENCE_SHARE = 0.005
# With fewer topics or sentences than these, reconstruction counts for less. Otherwise it pays the VAE to make μ a
# code for each sentence, and to let a rare topic's clear mentions go.
_ENOUGH_TOPICS, _ENOUGH_SENTENCES = 4, 600


class QuickEncoder(nn.Module):
    """Adds what the embedding shows to the weak log-odds. Untrained, it changes nothing."""

    def __init__(self, topics: int, dimensions: int, width: int) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Linear(dimensions + topics, width), nn.LayerNorm(width), nn.PReLU())
        self.output = nn.Linear(width, 2 * topics)
        self.gain = nn.Parameter(torch.ones(topics))
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)

    def forward(self, embeddings: torch.Tensor, weak_log_odds: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Return μ and the log-variance, each (sentences, topics)."""
        hidden = self.hidden(torch.cat([embeddings, weak_log_odds], dim=1))
        residual, log_variance = self.output(hidden).chunk(2, dim=1)
        return self.gain * weak_log_odds + residual, log_variance


def positive_weight(gamma: float) -> float:
    """Return the weight of the topic loss's positive half. A tag needs a target of about 1 / (1 + weight).

    In the paper a low γ tags more through the noise of a weakly guided μ. This gives γ that effect on any file.
    """
    return 5 / 3 / gamma ** (2 / 3)


def quick_weights(gamma: float, topics: int, sentences: int) -> LossWeights:
    paper = LossWeights.of_paper(gamma, topics)
    scale = _GUIDANCE * max(1, _ENOUGH_TOPICS / topics) * max(1, _ENOUGH_SENTENCES / sentences)
    return LossWeights(scale * paper.alpha * _DIVERGENCE_SHARE * topics, scale * paper.eta, positive_weight(gamma))


@one_thread()
def train_quick_vae(
    data: TrainingData, gamma: float, stages: Stages, width: int, hardware: Hardware, on_progress: OnProgress
) -> nn.Module:
    (count, topics), dimensions = data.targets.shape, data.embeddings.shape[1]
    encoder = QuickEncoder(topics, dimensions, width)
    decoder = nn.Sequential(nn.Linear(topics, _DECODER_HIDDEN), nn.PReLU(), nn.Linear(_DECODER_HIDDEN, dimensions))
    both = hardware.place(nn.ModuleList([encoder, decoder]))
    slow = encoder.output.weight
    groups = decay_groups((each for each in both.parameters() if each is not slow), _LEARNING_RATE)
    trainer = Trainer([*groups, {"params": [slow], "lr": _OUTPUT_RATE_SHARE * _LEARNING_RATE}], hardware, _BATCH)
    decay = torch.optim.lr_scheduler.LinearLR(trainer.optimiser, 1.0, 0.0, _EPOCHS * _STEPS_AN_EPOCH)
    weights = quick_weights(gamma, topics, count)

    def mean_loss(weights: LossWeights, rows: torch.Tensor) -> torch.Tensor:
        return vae_loss(encoder, decoder, data.part(rows, hardware.device), weights)

    for epoch in range(_EPOCHS):
        on_progress(Progress("Training the VAE", epoch, _EPOCHS))
        current = weights.scheduled(epoch, _EPOCHS) if stages.schedule else weights
        for rows in torch.randint(count, (_STEPS_AN_EPOCH, _BATCH)):
            trainer.step(partial(mean_loss, current), rows)
            decay.step()
    return encoder.cpu().requires_grad_(False)
