import pytest
import torch
from scipy import stats

from seedtopics.cache import Cache
from seedtopics.pretrained.defaults import ENGLISH_ENCODER
from seedtopics.pretrained.encoder import load_encoder
from seedtopics.pretrained.hardware import CPU
from seedtopics.pretrained.pooling import Pooling
from seedtopics.pretrained.training import random_seed
from seedtopics.progress import ignore_progress
from seedtopics.tagging.embedding.calibration import Calibration, Flow, Whitening
from seedtopics.tagging.embedding.glow import Glow, train_glow
from seedtopics.text.corpus import Corpus


def disturbed_glow(layers, width, seed):
    """A new Glow is nearly the identity, which would hide mistakes."""
    with random_seed(seed, CPU):
        glow = Glow(layers, width).double().requires_grad_(False)
        for parameter in glow.parameters():
            parameter += 0.1 * torch.randn_like(parameter)
        return glow, torch.randn(3, layers * width, dtype=torch.double)


@pytest.mark.parametrize(("layers", "width"), [(1, 8), (3, 24), (7, 768)])
@pytest.mark.parametrize("seed", range(2))
def test_it_inverts(layers, width, seed):
    glow, vectors = disturbed_glow(layers, width, seed)
    mapped = glow(vectors)[0]
    assert (mapped - vectors).abs().mean() > 0.3
    torch.testing.assert_close(glow.inverse(mapped), vectors)


@pytest.mark.parametrize(("layers", "width"), [(1, 8), (3, 24)])
def test_its_log_determinant_is_autograds(layers, width):
    glow, vectors = disturbed_glow(layers, width, 0)
    for vector, reported in zip(vectors, glow(vectors)[1], strict=True):
        jacobian = torch.autograd.functional.jacobian(lambda row: glow(row[None])[0][0], vector, vectorize=True)
        torch.testing.assert_close(reported, jacobian.slogdet().logabsdet)


def test_it_makes_unseen_embeddings_more_gaussian(reviews):
    encoder = load_encoder(ENGLISH_ENCODER).adapted(Pooling(all_layers=True), {})
    vectors = encoder.embed(Corpus.from_texts(reviews, "en").sentences, Cache(None))
    fitted, unseen = vectors[150:], vectors[:150]
    with random_seed(0, CPU):
        glow = Glow(*encoder.shape)
        train_glow(glow, fitted, CPU, ignore_progress)
    independent = torch.distributions.Normal(fitted.mean(dim=0), fitted.std(dim=0).clamp(min=1e-3))
    mapped, standardised = glow(unseen)[0], (unseen - independent.mean) / independent.stddev

    def correlation(rows):
        return (rows.T.corrcoef() ** 2).nanmean()  # A few of MiniLM's dimensions never vary.

    assert stats.kstest(unseen.flatten(), "norm").statistic > 0.2
    assert stats.kstest(mapped.flatten(), "norm").statistic < 0.05
    assert correlation(mapped) < correlation(standardised)
    assert glow.negative_log_likelihood(unseen) < -independent.log_prob(unseen).mean()


def test_the_papers_three_layers_are_averaged_after_the_flow():
    stack = torch.tensor([1.0, 2, 100, 100, 100, 6, 100]).repeat_interleave(8)[None]
    assert Calibration(7, 8)(stack).unique().tolist() == [3]
    # Untrained, the flow only scales, so any layer out of its place would show.
    assert Flow(7, 8)(stack * (stack == 100)).unique().tolist() == [0]


def test_whitening_decorrelates():
    with random_seed(0, CPU):
        vectors = torch.randn(2000, 4) @ (torch.eye(4) + 0.5)
    whitening = Whitening(1, 4)
    whitening.fit(vectors, CPU, ignore_progress)
    assert vectors.T.corrcoef().triu(1).max() > 0.6
    assert whitening(vectors).T.corrcoef().triu(1).abs().max() < 0.1
