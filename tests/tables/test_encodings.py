import json

import pytest

from seedtopics import SeedtopicsError
from seedtopics.tables.overrides import Overrides
from seedtopics.tables.reader import TableReader

WESTERN = [
    "It wasn’t worth £12.",
    "Don’t go",
    "£££",
    "Déçu : 25 € pour ça…",
    "TRÈS DÉÇUE",
    "Un vrai coup de cœur",
    "„Schön“ ist anders – leider.",
    "Größe der Zimmer: naja…",
    "¿Por qué cobran 20 €?",
    "PÉSIMA ATENCIÓN",
    "“Serviço” péssimo…",
    "Atenção às promoções",
    "Ônibus à porta",
    "[SEÇÃO] PÁGINA...",
    "Anzahl muss größer als null sein",
]
OTHERS = {
    "cp1252": WESTERN,
    "cp932": ["とても美味しかったです。", "スタッフの対応が悪い。", "駅から近くて便利"],
    "cp1254": ["Yemekler çok güzeldi", "Kahvaltı harikaydı, teşekkürler"],
    "cp1251": ["Очень вкусно и недорого.", "Персонал грубый, больше не придём.", "Ждали заказ 40 минут"],
    "cp1253": ["Πολύ καλό φαγητό", "Το δωμάτιο ήταν καθαρό", "Αγενές προσωπικό"],
    "cp1250": ["Śniadanie pyszne, dziękuję", "Za głośno w nocy", "Już nie wrócę"],
    "gb18030": ["服务员态度很差。", "离地铁站很近，方便", "隔音效果太差，晚上睡不着"],
    "cp949": ["정말 맛있었어요.", "직원이 불친절합니다.", "역에서 가까워서 편리해요"],
}


def export(texts, encoding):
    return ("id;text\r\n" + "".join(f"{n};{text}\r\n" for n, text in enumerate(texts))).encode(encoding)


def read(data, name="r.csv", encoding=None):
    table = TableReader(data, name, overrides=Overrides(encoding=encoding)).read()
    return list(table.frame["text"]), table.notes


def guess(name):
    return [f"Read as {name}; if letters look wrong, name another encoding."]


@pytest.mark.parametrize("text", WESTERN)
@pytest.mark.parametrize("english", [5, 1000])
def test_one_western_text_among_english_ones_is_not_taken_for_another_script(text, english):
    texts = [*["Rude staff at the gate."] * english, text]
    assert read(export(texts, "cp1252"))[0] == texts


@pytest.mark.parametrize("encoding", OTHERS)
def test_what_excel_saves_in_other_countries_is_read_and_the_guess_is_declared(encoding):
    data = export(OTHERS[encoding], encoding)
    assert read(data) == (OTHERS[encoding], guess(encoding.replace("cp", "Windows-")))
    assert read(data, encoding=encoding) == (OTHERS[encoding], [])


@pytest.mark.parametrize(
    "text", ["plain", "\u200b\u200b", "§§§ ±±±", "cafÃ©", "😊😊😊", "ok ✔", "<meta charset=cp1252> café"]
)
def test_utf8_is_read_whatever_it_holds(text):
    assert read(export([text], "utf-8")) == ([text], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_names_the_encoding(encoding):
    assert read("\ufefftext\nTrès bon 😊\n".encode(encoding)) == (["Très bon 😊"], [])


@pytest.mark.parametrize("shift", range(3))
def test_a_sample_may_end_inside_a_character(shift):
    texts = ["x" * shift + "房间很干净" * 1000] * 600
    assert read(json.dumps([{"text": text} for text in texts], ensure_ascii=False).encode(), "r.json") == (texts, [])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (export(["café"] * 100_000, "utf-8") + b"0;caf\xe9\r\n", "not text in utf-8"),
        (export(["café"], "utf-16-le"), "not text in an encoding"),
        (bytes(range(256)), "not text in an encoding"),
    ],
    ids=["mixed", "no mark", "no encoding"],
)
def test_what_cannot_be_decoded_is_refused_with_the_remedy(data, cause):
    with pytest.raises(SeedtopicsError, match=f"{cause}.*--encoding"):
        read(data)
