import math

import pytest
import torch

from seedtopics.pretrained.hardware import CPU
from seedtopics.pretrained.training import random_seed
from seedtopics.tagging.vae.loss import LossWeights, TrainingData, vae_loss
from seedtopics.tagging.vae.quick import QuickEncoder, quick_weights

# One sentence, with two topics and an embedding of two dimensions.
DATA = TrainingData(torch.tensor([[1.0, 3.0]]), torch.zeros(1, 2), targets=torch.tensor([[1.0, 0.5]]))
LN2, LN3 = math.log(2), math.log(3)


def encoder(embeddings, weak_log_odds):
    """Scores of 3/4 and 1/2, with variances of 1 and 2."""
    return torch.tensor([[LN3, 0.0]]), torch.tensor([[0.0, LN2]])


def test_the_loss_matches_figures_worked_out_on_paper():
    reconstruction = (1**2 + 2**2) / 2
    divergence = (LN3**2 / 2 + (2 - LN2 - 1) / 2) / 2
    # The positive half weighs 3 times.
    topic_loss = (3 * math.log(4 / 3) + (3 * LN2 + LN2) / 2) / 2
    weights = LossWeights(alpha=0.2, eta=5, positive=3)
    loss = vae_loss(encoder, lambda sample: torch.tensor([[0.0, 1.0]]), DATA, weights)
    assert loss.item() == pytest.approx(reconstruction + 0.2 * divergence + 5 * topic_loss)
    assert vae_loss(encoder, None, DATA, weights).item() == pytest.approx(5 * topic_loss)


def test_the_decoder_is_given_samples_of_the_encoders_mean_and_variance():
    samples, rows = [], 20_000
    many = TrainingData(*(matrix.expand(rows, -1) for matrix in (DATA.embeddings, DATA.weak_log_odds, DATA.targets)))

    def decoder(sample):
        samples.append(sample)
        return sample

    with random_seed(0, CPU):
        vae_loss(lambda *_: [half.expand(rows, -1) for half in encoder(*_)], decoder, many, LossWeights(1, 1))
    assert [*samples[0].mean(dim=0), *samples[0].var(dim=0)] == pytest.approx([LN3, 0, 1, 2], abs=0.06)


@pytest.mark.parametrize(
    ("topics", "sentences", "alpha", "eta"), [(10, 600, 0.1, 40), (2, 600, 0.04, 16), (10, 300, 0.2, 80)]
)
def test_the_quick_vaes_weights_are_as_documented(topics, sentences, alpha, eta):
    weights = quick_weights(4, topics, sentences)
    assert (weights.alpha, weights.eta, weights.positive) == pytest.approx((alpha, eta, 0.6614), rel=1e-4)


def test_the_quick_vae_starts_as_the_identity():
    weak = torch.tensor([[-2.0, 0.5]])
    assert QuickEncoder(2, 2, 8)(DATA.embeddings, weak)[0].tolist() == weak.tolist()
