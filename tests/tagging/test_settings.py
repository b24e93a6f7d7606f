import pytest

from seedtopics import SeedtopicsError
from seedtopics.tagging.settings import Settings, read_settings_file


def read(tmp_path, data):
    (path := tmp_path / "settings").write_bytes(data)
    return Settings.checked(**read_settings_file(path))


@pytest.mark.parametrize(
    "data",
    [
        b'preset = "paper"\ngamma = 2\n[stages]\npooling = "tfidf"\nvae = "encoder_only"\n',
        b'\xef\xbb\xbf# mine\r\nPreset = "Paper"\r\n\r\ngamma = "2"\r\nPooling = "TF-IDF"\r\nVAE = "Encoder only"\r\n',
        '{"preset": "paper", "gamma": 2.0, "stages": {"pooling": "tfidf", "vae": "encoder-only"}}'.encode("utf-16"),
    ],
)
def test_spellings_of_one_file_agree(tmp_path, data):
    assert read(tmp_path, data) == Settings("paper", 2, stages={"pooling": "tfidf", "vae": "encoder_only"})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"pooling: cls", "write one a line"),
        (b'poling = "cls"', "no setting “poling”"),
        (b'[stages]\npoling = "cls"', "no setting “poling”; choose among .*pooling"),
        (b'pooling = "max"', "'mean', 'tfidf' or 'cls'"),
        (b"stages = 3", "Could not read the settings"),
    ],
)
def test_mistakes_are_named(tmp_path, data, cause):
    with pytest.raises(SeedtopicsError, match=cause):
        read(tmp_path, data)
