import pytest

from seedtopics import Topic
from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.tagging.settings import Settings
from seedtopics.text.forms import DICTIONARIES
from seedtopics.text.words import LANGUAGES

# Seeds with their forms, and then a word that is like one of them.
FORMS = {
    "ar": ({"خدمة": "الخدمة والخدمة بالخدمة الخدمات", "سعر": "السعر الأسعار"}, "سفر"),
    "ca": ({"preu": "preus", "habitació": "habitacions l'habitació"}, "prem"),
    "cs": ({"cena": "ceny cenou", "pokoj": "pokoji pokojů"}, "centrum"),
    "da": ({"pris": "prisen priserne", "værelse": "værelset værelserne"}, "prins"),
    "de": ({"Größe": "Größen", "Preis": "Preise Preisen"}, "Presse"),
    "el": ({"τιμή": "τιμές τιμής ΤΙΜΗ", "δωμάτιο": "δωματίου δωμάτια"}, "τιμόνι"),
    "en": ({"price": "prices priced", "waiter": "waiters waiter's"}, "prize"),
    "es": ({"habitación": "habitaciones HABITACION", "precio": "precios"}, "preciso"),
    "et": ({"töötaja": "töötajad töötajate", "teenindus": "teenindust"}, "hing"),
    "fa": ({"قیمت": "قیمتها قیمت\u200cها قيمت", "اتاق": "اتاقها"}, "قسمت"),
    "fi": ({"huone": "huoneessa huoneet", "hinta": "hinnat hinnan"}, "huono"),
    "fr": ({"chambre": "chambres", "hôtel": "hôtels l'hôtel HOTEL"}, "chance"),
    "he": ({"שירות": "השירות ושירות בשירות", "מחיר": "המחירים והמחיר"}, "מהיר"),
    "hi": ({"कमरा": "कमरे कमरों", "कीमत": "कीमतें"}, "कम"),
    "hu": ({"szoba": "szobában szobák szobát", "ár": "árak"}, "szobor"),
    "id": ({"harga": "harganya", "kamar": "kamarnya"}, "kamu"),
    "it": ({"camera": "camere", "prezzo": "prezzi"}, "pezzo"),
    "ja": ({"コーヒー": "コーヒー2杯 ｺｰﾋｰが", "高い": "高かった 高くて", "遅れる": "遅れた"}, "最高です"),
    "ko": ({"배송": "배송이 배송은", "방": "방이 방에서는", "비싸다": "비싸요 비쌌어요", "AS": "AS가"}, "방법"),
    "lt": ({"kaina": "kainos kainą", "kambarys": "kambaryje"}, "kaimas"),
    "nl": ({"kamer": "kamers", "prijs": "prijzen"}, "kamp"),
    "no": ({"pris": "prisen prisene", "rom": "rommet rommene"}, "prins"),
    "pl": ({"cena": "ceny ceną", "obsługa": "obsługi obsługę"}, "centrum"),
    "pt": ({"preço": "preços", "refeição": "refeições"}, "preciso"),
    "ro": ({"preț": "prețul prețurile preţul", "cameră": "camera camerele"}, "prea"),
    "ru": ({"цена": "цены ценой", "номер": "номере номеров"}, "центр"),
    "sr": ({"cena": "cene cenom цена", "soba": "sobi собе"}, "centar"),
    "sv": ({"pris": "priset priserna", "rum": "rummet rummen"}, "prins"),
    "tr": ({"internet": "İnternet İNTERNETİ INTERNET", "ışık": "Işıklar IŞIK", "oda": "odalar odada"}, "o"),
    "uk": ({"ціна": "ціни ціною", "доставка": "доставці", "кав'ярня": "кав’ярні"}, "центр"),
    "vi": ({"phòng": "Phòng pho\u0300ng", "giá": "Giá"}, "già"),
    "zh": ({"早餐": "早餐很好 吃了早餐", "wifi": "WiFi很快"}, "早上的餐厅"),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_seed_finds_its_inflected_and_capitalised_forms(language, monkeypatch):
    # These dictionaries are slow to unpack, and only add to what the stemmer finds.
    if language in ("et", "fi", "pl"):
        monkeypatch.delitem(DICTIONARIES, language)
    seeds, other = FORMS[language]
    for seed, listed in seeds.items():
        forms = {spelling for form in [seed, *listed.split()] for spelling in (form, form.upper(), form.capitalize())}
        matches = SeedIndex([*forms, other], language).matches(Topic("zzz", [seed]), examples=50)
        assert set(matches[0].examples) == forms


def test_what_seeds_miss_is_said_with_the_language():
    assert "compounds" in Settings("fast", language="de").notes()[-1]
    assert Settings("fast", language="es").notes() == []
