"""Fitting: texts and a codebook in, a model out."""

from dataclasses import dataclass, replace
from functools import cached_property

import torch

from seedtopics.cache import Arrays, Cache, content_key
from seedtopics.codebook.matching import as_written
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.hashing import fingerprint
from seedtopics.pretrained.encoder import Encoder
from seedtopics.pretrained.entailment import load_entailment_model
from seedtopics.pretrained.hardware import Hardware
from seedtopics.pretrained.hub import revision_of
from seedtopics.pretrained.training import random_seed
from seedtopics.progress import OnProgress, Progress
from seedtopics.tables.cells import name_key
from seedtopics.tagging.backends.protocol import Fitting
from seedtopics.tagging.backends.reader import Reader
from seedtopics.tagging.backends.seed_matrix import seeded_probabilities
from seedtopics.tagging.embedding.calibration import Calibration, calibrate
from seedtopics.tagging.embedding.encoding import Embedding
from seedtopics.tagging.model import Model
from seedtopics.tagging.network import Features, Network, ZeroShot, blank_vae, mix
from seedtopics.tagging.presets import MOST_SENTENCES
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.similarity.lexicon import Lexicon, word_counts
from seedtopics.tagging.similarity.views import Similarity
from seedtopics.tagging.tags import threshold_vector
from seedtopics.tagging.vae.loss import TrainingData
from seedtopics.tagging.vae.paper import train_paper_vae
from seedtopics.tagging.vae.quick import train_quick_vae
from seedtopics.text.corpus import Corpus, Sentences
from seedtopics.text.spoken import spoken
from seedtopics.text.words import split_words

_CENTRE_WORDS = 512


@dataclass(frozen=True)
class Guidance:
    """Everything before the VAE, none of which depends on γ or ω. Rows are the fitted sentences."""

    codebook: Codebook
    settings: Settings
    hardware: Hardware
    embedding: Embedding
    calibration: Calibration
    lexicon: Lexicon
    zero_shot: ZeroShot
    features: Features
    zero_shot_targets: torch.Tensor
    seeded_targets: torch.Tensor
    revisions: dict[str, str]

    @cached_property
    def identity(self) -> str:
        """Of all that a VAE is trained on."""
        given = self.features.calibrated, self.features.zero_shot, self.features.hits
        return content_key([matrix.numpy() for matrix in (*given, self.zero_shot_targets, self.seeded_targets)])

    def targets(self, omega: float) -> torch.Tensor:
        return mix(self.zero_shot_targets, self.seeded_targets, omega)

    def training_data(self, omega: float) -> TrainingData:
        return TrainingData(self.features.calibrated, self.features.weak_log_odds(omega), self.targets(omega))


def canonical_order(codebook: Codebook) -> Codebook:
    """The order in which a model holds topics, so that the analyst's order cannot change a result."""
    return Codebook(sorted(codebook, key=lambda topic: name_key(topic.name)))


def prepare(corpus: Corpus, codebook: Codebook, settings: Settings, cache: Cache, on_progress: OnProgress) -> Guidance:
    """Run the embedding, calibration and backend stages."""
    if not len(codebook):
        raise SeedtopicsError("The codebook has no topics; add at least one.")
    _require_words(corpus)
    threshold_vector(settings.thresholds, codebook)  # refuses a misspelt topic before the work
    topics, stages, sample = canonical_order(codebook), settings.stages_used, corpus.sentences[:MOST_SENTENCES]
    # This model loads first, so that a failed download comes before any waiting.
    entailment_name = settings.entailment_model_used
    entailment = load_entailment_model(entailment_name, on_progress) if entailment_name else None
    said = spoken(sample, corpus.rules)
    embedding = Embedding.fit(said, settings, cache, on_progress)
    encoder = embedding.encoder(on_progress)
    vectors = encoder.embed(said, cache, "Reading the sentences", on_progress)
    calibration, calibrated = calibrate(
        stages.calibration, vectors, encoder.shape, settings.seed, encoder.hardware, cache, on_progress
    )

    on_progress(Progress("Placing the topics", 0, 1))
    # Each term joins as a sentence of its own, so that every topic has a hit to learn from.
    written = settings.sentences(sample if any("*" in term for topic in topics for term in topic.terms) else [])
    terms = [sorted(as_written(written, term).lower() for term in topic.terms) for topic in topics]
    sentences = settings.sentences([*sample, *(term for topic_terms in terms for term in topic_terms)])
    term_vectors = [encoder.embed(spoken(topic_terms, corpus.rules), cache) for topic_terms in terms]
    vectors = torch.cat([vectors, *term_vectors])
    similarity = Similarity(len(topics), encoder.shape[1])
    names = encoder.embed(spoken(map(str.lower, topics.names), corpus.rules), cache)
    similarity.place_topics(vectors, _word_vectors(encoder, sentences, len(sample), cache), term_vectors, names)
    for column, topic in enumerate(topics):
        if words := len(split_words(topic.description)):
            similarity.describe(column, encoder.embed([topic.description], cache)[0], words)
    lexicon = Lexicon.fit(sentences, similarity.cosines(vectors, word_counts(sentences)))
    inputs = lexicon.inputs(sentences, topics, vectors)
    similarity.fit_probes(inputs, len(sample))
    # The terms go no further: they lie so far from sentences that the VAE would spend μ on reconstructing them.
    inputs = inputs.first(len(sample))

    centred, backend = similarity.centred(inputs.vectors, inputs.word_counts), stages.zero_shot_backend
    reader = Reader(entailment, said, list(map(backend.statements, topics)), cache, on_progress)
    fitting = Fitting(sample, centred, similarity.views(inputs, centred), topics, similarity.closeness(), reader)
    zero_shot = ZeroShot(similarity, backend, backend.fit(fitting), backend.weights)
    features = zero_shot(inputs, calibrated, reader)

    on_progress(Progress("Fitting the seeded topic model", 0, 1))
    seeded = seeded_probabilities(sentences, topics, stages.seeded, stages.seeded_words, settings.seed, cache)
    seeded = seeded[: len(sample)]
    if stages.vae == "correcting":
        # A topic model may explain a seed away by the sentence's other words, and then ω = 0 would miss it.
        seeded = torch.maximum(seeded, features.hits)
    fitted = embedding, calibration, lexicon, zero_shot
    targets = backend.targets(fitting, features.zero_shot, seeded), seeded
    folders = {settings.encoder_used: encoder.folder}
    folders |= {entailment_name: entailment.folder} if entailment_name and entailment else {}
    revisions = {name: revision for name, folder in folders.items() if (revision := revision_of(folder))}
    return Guidance(topics, settings, encoder.hardware, *fitted, features, *targets, revisions)


def guidance_of(model: Model, corpus: Corpus, cache: Cache, on_progress: OnProgress) -> Guidance:
    """For a model whose own texts are not at hand. Seed hits stand in for its seeded backend, which is not saved."""
    _require_words(corpus)
    batches = model.batches_of(replace(corpus, sentences=corpus.sentences[:MOST_SENTENCES]), cache, on_progress)
    whole = ([matrix[: len(batch.rows)] for matrix in batch.features] for batch in batches)
    features, network = Features(*map(torch.cat, zip(*whole, strict=True))), model.network
    fitted = model.embedding, network.calibration, model.lexicon, network.zero_shot
    hardware = model.embedding.encoder(on_progress).hardware
    targets = features.zero_shot, features.hits
    return Guidance(model.codebook, model.settings, hardware, *fitted, features, *targets, model.revisions)


def _require_words(corpus: Corpus) -> None:
    if not corpus.sentences:
        raise SeedtopicsError("None of the texts has a word in it; check which column holds the text.")


def train(guidance: Guidance, gamma: float, omega: float, cache: Cache, on_progress: OnProgress) -> Model:
    """Run the last stage, the only one that a new γ or ω repeats. The cache gives a run the VAE that Tune showed."""
    settings = replace(guidance.settings, gamma=gamma, omega=omega).resolved()
    stages, hardware = settings.stages_used, guidance.hardware.for_small_networks
    train_vae = train_quick_vae if stages.vae == "correcting" else train_paper_vae

    def weights() -> Arrays:
        with random_seed(settings.seed, hardware):
            trained = train_vae(guidance.training_data(omega), gamma, stages, hardware, on_progress)
        return {name: tensor.numpy() for name, tensor in trained.state_dict().items()}

    key = content_key(guidance.identity, float(gamma), float(omega), settings.seed, vars(stages), str(hardware))
    vae = blank_vae(stages, len(guidance.codebook), guidance.features.calibrated.shape[1])
    vae.load_state_dict({name: torch.tensor(array) for name, array in cache.remember("vae", key, weights).items()})
    network = Network(guidance.calibration, guidance.zero_shot, vae, omega)
    return Model(
        guidance.codebook, settings, guidance.embedding, guidance.lexicon, network, revisions=guidance.revisions
    )


def _word_vectors(encoder: Encoder, sentences: Sentences, sample_size: int, cache: Cache) -> torch.Tensor:
    """The embeddings of a sample of the texts' own vocabulary."""
    words = sentences.vocabulary[: sentences.word_ids[sentences.word_sentences < sample_size].max() + 1]
    return encoder.embed(spoken(sorted(words, key=fingerprint)[:_CENTRE_WORDS], sentences.rules), cache)
