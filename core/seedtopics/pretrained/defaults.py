"""The pretrained models that are used unless others are named. Pages read this, so it needs no torch."""

import re

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Our adapters, and the models that they were trained on.
ENGLISH_READER, MULTILINGUAL_READER = "seedtopics-reader-1", "seedtopics-multilingual-reader-1"
ENGLISH_BASE, MULTILINGUAL_BASE = "cross-encoder/nli-deberta-v3-base", "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
# Models that were saved by 0.2 read with these.
SMALL_ENTAILMENT_MODEL = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"
LARGE_ENTAILMENT_MODEL = "MoritzLaurer/deberta-v3-large-zeroshot-v2.0"
PAPER_ENCODER = "distilbert/distilbert-base-uncased"
MULTILINGUAL_PAPER_ENCODER = "FacebookAI/xlm-roberta-base"
PAPER_ENTAILMENT_MODEL = "FacebookAI/roberta-large-mnli"
SMALL_BART, LARGE_BART = "facebook/bart-base", "facebook/bart-large"
COMMIT = re.compile("[0-9a-f]{40}")
# Fixed commits, so that an author's update cannot change a result.
REVISIONS = {
    ENGLISH_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    SMALL_ENTAILMENT_MODEL: "262ae02f29173eec1c250f90804dc7edc677dcff",
    LARGE_ENTAILMENT_MODEL: "cf44676c28ba7312e5c5f8f8d2c22b3e0c9cdae2",
    ENGLISH_BASE: "6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    MULTILINGUAL_BASE: "8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c",
    PAPER_ENCODER: "12040accade4e8a0f71eabdb258fecc2e7e948be",
    MULTILINGUAL_PAPER_ENCODER: "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    PAPER_ENTAILMENT_MODEL: "2a8f12d27941090092df78e4ba6f0928eb5eac98",
    SMALL_BART: "aadd2ab0ae0c8268c7c9693540e9904811f36177",
}
