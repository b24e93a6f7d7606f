"""The pretrained models that are used unless others are named. Pages read this, so it needs no torch."""

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SMALL_ENTAILMENT_MODEL = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"
LARGE_ENTAILMENT_MODEL = "MoritzLaurer/deberta-v3-large-zeroshot-v2.0"
MULTILINGUAL_ENTAILMENT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
# How an entailment model is asked about a subject.
ABOUT = "This text is about {}."
