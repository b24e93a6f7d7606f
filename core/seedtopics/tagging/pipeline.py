"""Fitting: texts and a codebook in, a model out."""

from dataclasses import dataclass

import torch

from seedtopics.data.cells import name_key
from seedtopics.data.codebook import Codebook
from seedtopics.data.corpus import Corpus, Sentences, fingerprint
from seedtopics.errors import SeedtopicsError
from seedtopics.models.cache import Cache, content_key
from seedtopics.models.encoder import CHUNK_TEXTS, Encoder, load_encoder
from seedtopics.models.entailment import load_entailment_model
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.calibration import Whitening
from seedtopics.tagging.corex import seeded_probabilities
from seedtopics.tagging.lexicon import Evidence, Lexicon, word_counts
from seedtopics.tagging.model import Model, encoder_signature
from seedtopics.tagging.network import Network, mix, weak_log_odds
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.similarity import Similarity, nearness
from seedtopics.tagging.vae import train_vae
from seedtopics.tagging.verdicts import ask_about_sample

# Whole chunks, so that tagging finds these sentences' embeddings in the cache.
MOST_SENTENCES = 16 * CHUNK_TEXTS
_CENTRE_WORDS = 512


@dataclass(frozen=True)
class Guidance:
    """Everything before the VAE, none of which depends on γ or ω. Rows are the sample, then the terms."""

    codebook: Codebook
    settings: Settings
    signature: torch.Tensor
    calibration: Whitening
    lexicon: Lexicon
    similarity: Similarity
    evidence: Evidence
    seeded: torch.Tensor


def canonical_order(codebook: Codebook) -> Codebook:
    """The order in which a model holds topics, so that the analyst's order cannot change a result."""
    return Codebook(sorted(codebook, key=lambda topic: name_key(topic.name)))


def prepare(corpus: Corpus, codebook: Codebook, settings: Settings, cache: Cache, on_progress: OnProgress) -> Guidance:
    """Run the embedding, calibration and backend stages."""
    if not len(codebook):
        raise SeedtopicsError("The codebook has no topics; add at least one.")
    if not corpus.sentences:
        raise SeedtopicsError("None of the texts has a word in it; check which column holds the text.")
    topics = canonical_order(codebook)
    # Both models load first, so that a failed download comes before any waiting.
    encoder = load_encoder(settings.encoder_used, on_progress)
    entailment_name = settings.entailment_model_used
    entailment = load_entailment_model(entailment_name, on_progress) if entailment_name else None

    sample = corpus.sentences[:MOST_SENTENCES]
    sample_vectors = encoder.embed(sample, cache, "Reading the sentences", on_progress)
    on_progress(Progress("Placing the topics", 0, 1))
    calibration = _calibrate(sample_vectors, cache)

    # Each term joins as a sentence of its own, so that every topic has a hit to learn from.
    terms = [sorted(term.lower() for term in topic.terms) for topic in topics]
    term_vectors = [encoder.embed(own, cache) for own in terms]
    sentences = Sentences.index([*sample, *(term for own in terms for term in own)], corpus.language)
    vectors = torch.cat([sample_vectors, *term_vectors])
    similarity = Similarity(len(topics), vectors.shape[1])
    names = encoder.embed([name.lower() for name in topics.names], cache)
    similarity.place_topics(vectors, _word_centre(encoder, sentences, len(sample), cache), term_vectors, names)
    lexicon = Lexicon.fit(sentences, similarity.cosines(vectors, word_counts(sentences)))
    evidence = lexicon.evidence(sentences, topics, vectors)
    similarity.fit_probes(evidence, len(sample))
    if entailment:
        near = nearness(similarity.views(evidence))[: len(sample)]
        verdicts = ask_about_sample(entailment, sample, topics, near, evidence.hits, cache, on_progress)
        similarity.fit_heads(evidence, verdicts)

    on_progress(Progress("Fitting CorEx", 0, 1))
    seeded = seeded_probabilities(sentences, evidence.hits, settings.seed, cache)
    return Guidance(topics, settings, encoder_signature(encoder), calibration, lexicon, similarity, evidence, seeded)


def train(guidance: Guidance, gamma: float, omega: float, on_progress: OnProgress) -> Model:
    """Run the last stage, the only one that a new γ or ω repeats."""
    settings = guidance.settings.model_copy(update={"gamma": gamma, "omega": omega}).resolved()
    zero_shot = guidance.similarity(guidance.evidence)
    vae = train_vae(
        guidance.calibration(guidance.evidence.vectors),
        weak_log_odds(zero_shot, guidance.evidence.hits, omega),
        mix(zero_shot, guidance.seeded, omega),
        gamma,
        settings.seed,
        on_progress,
    )
    network = Network(guidance.calibration, guidance.similarity, vae, omega)
    return Model(guidance.codebook, settings, guidance.lexicon, network, guidance.signature)


def _calibrate(vectors: torch.Tensor, cache: Cache) -> Whitening:
    whitening = Whitening(vectors.shape[1])

    def fit() -> dict:
        whitening.fit(vectors)
        return {name: tensor.numpy() for name, tensor in whitening.state_dict().items()}

    stored = cache.remember("calibration", content_key(vectors.numpy()), fit)
    whitening.load_state_dict({name: torch.from_numpy(array) for name, array in stored.items()})
    return whitening


def _word_centre(encoder: Encoder, sentences: Sentences, sample_size: int, cache: Cache) -> torch.Tensor:
    """The mean embedding of the texts' own vocabulary, from a sample of it."""
    words = sentences.vocabulary[: sentences.word_ids[sentences.word_sentences < sample_size].max() + 1]
    return encoder.embed(sorted(words, key=fingerprint)[:_CENTRE_WORDS], cache).mean(dim=0)
