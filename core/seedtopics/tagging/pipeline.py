"""The stages of fitting: all that comes before the VAE, the weak labels that this gives, and the VAE."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from importlib.metadata import version

import torch

from seedtopics.cache import Arrays, Cache, content_key
from seedtopics.codebook.matching import as_written
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.hashing import fingerprint
from seedtopics.pretrained.encoder import Encoder
from seedtopics.pretrained.hub import revision_of
from seedtopics.pretrained.training import random_seed
from seedtopics.progress import OnProgress, Progress
from seedtopics.tables.cells import name_key
from seedtopics.tagging.backends import ZERO_SHOT
from seedtopics.tagging.backends.inquiry import Inquiry
from seedtopics.tagging.backends.protocol import Sample
from seedtopics.tagging.backends.seed_matrix import seeded_probabilities
from seedtopics.tagging.embedding.calibration import calibrate
from seedtopics.tagging.embedding.encoding import Embedding
from seedtopics.tagging.model import CheckedTexts, Model
from seedtopics.tagging.network import Features, Network, ZeroShot, blank_vae, mix
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.similarity.lexicon import Lexicon, SentenceInputs, word_counts
from seedtopics.tagging.similarity.views import Similarity
from seedtopics.tagging.tags import threshold_vector
from seedtopics.tagging.tuning import Point
from seedtopics.tagging.vae.loss import TrainingData
from seedtopics.tagging.vae.paper import train_paper_vae
from seedtopics.tagging.vae.quick import train_quick_vae
from seedtopics.text.corpus import Sentences
from seedtopics.text.emoji_names import name_emoji
from seedtopics.text.words import split_words

_CENTRE_WORDS = 512


def canonical_order(codebook: Codebook) -> Codebook:
    """Sort the topics as a model holds them, so that the analyst's order cannot change a result."""
    return Codebook(sorted(codebook, key=lambda topic: name_key(topic.name)))


def prepare(sample: list[str], codebook: Codebook, settings: Settings, cache: Cache, on_progress: OnProgress) -> Model:
    """Fit the embedding, the calibration and the zero-shot backend to these sentences. The VAE is left untrained."""
    topics, stages, head = canonical_order(codebook), settings.stages_used, settings.head
    if not len(codebook):
        raise SeedtopicsError("The codebook has no topics; add at least one.")
    if stages.zero_shot not in ZERO_SHOT:
        raise SeedtopicsError(f"“{stages.zero_shot}” fits no new models; choose one of {', '.join(ZERO_SHOT)}.")
    threshold_vector(settings.thresholds, codebook)  # refuses a misspelt topic before the work
    # The reader loads first, so that a failed download comes before any waiting.
    reader, named = settings.reader(), name_emoji(sample)
    reader_revision = reader.load(on_progress) if reader else None
    embedding = Embedding.fit(named, settings, cache, on_progress)
    encoder = embedding.encoder(on_progress)
    vectors = encoder.embed(named, cache, "Reading the sentences", on_progress)
    shape, hardware = encoder.shape, encoder.hardware
    calibration = calibrate(stages.calibration, vectors, shape, settings.seed, hardware, cache, on_progress)

    on_progress(Progress("Placing the topics", 0, 1))
    similarity, lexicon, inputs = _place_topics(sample, vectors, topics, settings, encoder, cache)
    centred, backend = similarity.centred(inputs.vectors, inputs.word_counts), stages.zero_shot_backend
    inquiry = Inquiry(reader, head, sample, topics, cache, on_progress)
    views = similarity.views(inputs, centred, head.scales)
    saved = backend.fit(head, Sample(topics, centred, views, inquiry))
    vae = blank_vae(stages, head.scales, len(topics), shape[1])
    network = Network(calibration, ZeroShot(similarity, backend, head, saved), vae, settings.omega_used)
    used = {settings.encoder_used: revision_of(encoder.folder), settings.entailment_model_used: reader_revision}
    revisions = {name: revision for name, revision in used.items() if name and revision}
    return Model(topics, settings.resolved(), embedding, lexicon, network, revisions, CheckedTexts.none(len(topics)))


def _place_topics(
    sample: list[str], vectors: torch.Tensor, topics: Codebook, settings: Settings, encoder: Encoder, cache: Cache
) -> tuple[Similarity, Lexicon, SentenceInputs]:
    """Fit what the similarity views need, and return it with the sample's inputs."""
    sentences, terms = _with_terms(sample, topics, settings)
    term_vectors = [encoder.embed(name_emoji(topic_terms), cache) for topic_terms in terms]
    vectors, similarity = torch.cat([vectors, *term_vectors]), Similarity(len(topics), encoder.shape[1])
    names = encoder.embed(name_emoji(map(str.lower, topics.names)), cache)
    vocabulary = sentences.vocabulary[: sentences.word_ids[sentences.word_sentences < len(sample)].max() + 1]
    words = encoder.embed(name_emoji(sorted(vocabulary, key=fingerprint)[:_CENTRE_WORDS]), cache)
    similarity.place_topics(vectors, words, term_vectors, names)
    for column, topic in enumerate(topics):
        if length := len(split_words(topic.description)):
            similarity.describe(column, encoder.embed([topic.description], cache)[0], length)
    lexicon = Lexicon.fit(sentences, similarity.cosines(vectors, word_counts(sentences)))
    inputs = lexicon.inputs(sentences, topics, vectors)
    similarity.fit_probes(inputs, len(sample))
    # The terms go no further: they lie so far from sentences that the VAE would spend μ on reconstructing them.
    return similarity, lexicon, inputs.first(len(sample))


def _with_terms(sample: list[str], topics: Codebook, settings: Settings) -> tuple[Sentences, list[list[str]]]:
    """Index the sample followed by each term as a sentence, so that every topic has a hit to learn from."""
    written = settings.sentences(sample if any("*" in term for topic in topics for term in topic.terms) else [])
    terms = [sorted(as_written(written, term).lower() for term in topic.terms) for topic in topics]
    return settings.sentences([*sample, *(term for topic_terms in terms for term in topic_terms)]), terms


@dataclass(frozen=True)
class WeakLabels:
    """The two backends' guesses for the fitted sentences, with those sentences' features. ω mixes the guesses."""

    features: Features
    zero_shot: torch.Tensor
    seeded: torch.Tensor

    @classmethod
    def of(
        cls, model: Model, sample: list[str], features: Features, cache: Cache, on_progress: OnProgress
    ) -> "WeakLabels":
        topics, settings, stages = model.codebook, model.settings, model.settings.stages_used
        on_progress(Progress("Fitting the seeded topic model", 0, 1))
        sentences = _with_terms(sample, topics, settings)[0]
        seeded = seeded_probabilities(sentences, topics, stages.seeded, stages.seeded_words, settings.seed, cache)
        seeded = seeded[: len(sample)]
        if stages.vae == "correcting":
            # A topic model may explain a seed away by the sentence's other words, and then ω = 0 would miss it.
            seeded = torch.maximum(seeded, features.hits)
        inquiry = Inquiry(settings.reader(model.revisions), model.head, sample, topics, cache, on_progress)
        return cls(features, stages.zero_shot_backend.targets(inquiry, features.zero_shot, seeded), seeded)

    @cached_property
    def identity(self) -> str:
        """A key for all that a VAE is trained on."""
        given = self.features.calibrated, self.features.zero_shot, self.features.hits, self.zero_shot, self.seeded
        return content_key([matrix.numpy() for matrix in given])

    def mixed(self, omega: float) -> torch.Tensor:
        return mix(self.zero_shot, self.seeded, omega)


def train(model: Model, weak: WeakLabels, point: Point, cache: Cache, on_progress: OnProgress) -> Model:
    """Return the model with a VAE for this γ and ω. The cache gives a run the very one that Tune showed."""
    (gamma, omega), settings, scales = point, model.settings, model.head.scales
    stages, hardware = settings.stages_used, model.embedding.encoder(on_progress).hardware.for_small_networks

    def weights() -> Arrays:
        log_odds = model.network.zero_shot.weak_log_odds(weak.features, omega)
        data = TrainingData(weak.features.calibrated, log_odds, weak.mixed(omega))
        with random_seed(settings.seed, hardware):
            if stages.vae == "correcting":
                trained = train_quick_vae(data, gamma, stages, scales.vae_width, hardware, on_progress)
            else:
                trained = train_paper_vae(data, gamma, stages, hardware, on_progress)
        return {name: tensor.numpy() for name, tensor in trained.state_dict().items()}

    method = version("seedtopics"), vars(stages), asdict(scales), str(hardware)
    key = content_key(weak.identity, [*map(float, point)], settings.seed, method)
    vae = blank_vae(stages, scales, len(model.codebook), weak.features.calibrated.shape[1])
    vae.load_state_dict({name: torch.tensor(array) for name, array in cache.remember("vae", key, weights).items()})
    settings, checked = replace(settings, gamma=gamma, omega=omega), CheckedTexts.none(len(model.codebook))
    return replace(model, settings=settings, network=model.network.with_vae(vae, omega), checked=checked)
