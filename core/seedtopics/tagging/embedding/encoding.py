"""The first stage: an encoder, fine-tuned on the texts or not, and how its states are pooled."""

from collections.abc import Sequence

import numpy as np
import torch

from seedtopics.cache import Arrays, Cache, content_key
from seedtopics.errors import SeedtopicsError
from seedtopics.pretrained.encoder import Encoder, load_encoder
from seedtopics.pretrained.pooling import Pooling, inverse_document_frequencies
from seedtopics.progress import OnProgress
from seedtopics.tagging.settings import Settings

_SIGNATURE_SENTENCE = "The staff were kind, but the tickets cost too much."
_TUNED = "tuned."


class Embedding:
    """`tensors` is what the stage adds to the pretrained encoder: a signature, and any IDF and tuned weights."""

    def __init__(self, settings: Settings, tensors: dict[str, torch.Tensor], revision: str | None = None) -> None:
        self.tensors, self._revision = tensors, revision
        self._name, self._stages = settings.encoder_used, settings.stages_used
        self._encoder: Encoder | None = None

    @classmethod
    def fit(cls, sentences: Sequence[str], settings: Settings, cache: Cache, on_progress: OnProgress) -> "Embedding":
        encoder, stages = load_encoder(settings.encoder_used, on_progress), settings.stages_used
        tensors = {"signature": _signature(encoder)}
        if stages.pooling == "tfidf":
            ids = encoder.tokenize(sentences)["input_ids"]
            tokenizer = encoder.tokenizer
            controls = [id for id in tokenizer.all_special_ids if id != tokenizer.unk_token_id]
            tensors["idf"] = inverse_document_frequencies(ids, len(tokenizer), controls)
        if epochs := stages.fine_tuning_epochs:
            key = content_key(encoder.identity, list(sentences), epochs, settings.seed)
            tuned = cache.remember("tuning", key, lambda: _tune(encoder, sentences, epochs, settings.seed, on_progress))
            tensors |= {_TUNED + name: torch.from_numpy(array) for name, array in tuned.items()}
        return cls(settings, tensors)

    def encoder(self, on_progress: OnProgress) -> Encoder:
        if self._encoder is None:
            pretrained = load_encoder(self._name, on_progress, self._revision)
            signature, expected = _signature(pretrained), self.tensors["signature"]
            if signature.shape != expected.shape or signature @ expected < 0.99:
                raise SeedtopicsError(
                    f"“{self._name}” is not the encoder that this model was fitted with; "
                    "give the original, or fit the model again."
                )
            pooling = Pooling(self._stages.pooling, self._stages.layers == "all", self.tensors.get("idf"))
            tuned = {name.removeprefix(_TUNED): t for name, t in self.tensors.items() if name.startswith(_TUNED)}
            self._encoder = pretrained.adapted(pooling, tuned)
        return self._encoder


def _signature(encoder: Encoder) -> torch.Tensor:
    """One fixed sentence's embedding, by which a model knows its encoder under any name."""
    return encoder.embed([_SIGNATURE_SENTENCE], Cache(None))[0]


def _tune(encoder: Encoder, sentences: Sequence[str], epochs: int, seed: int, on_progress: OnProgress) -> Arrays:
    from seedtopics.pretrained.fine_tuning import fine_tune

    tuned = fine_tune(encoder, encoder.tokenize(sentences), epochs, seed, on_progress)
    # Half the size on disk. The fit reads its texts with these rounded weights too.
    return {name: tensor.cpu().numpy().astype(np.float16) for name, tensor in tuned.state_dict().items()}
