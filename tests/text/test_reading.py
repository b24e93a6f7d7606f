import pytest

from seedtopics.text.emoji_names import name_emoji, named_with_spans
from seedtopics.text.markup import readable_line
from seedtopics.text.non_answers import joined_texts
from seedtopics.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ('<p class="a">Caf&eacute; &amp;amp; <B>b</B>ar</p><p>Go&#x21;</p>', "Café & bar Go!"),
        ("Slow&lt;br /&gt;dear<style>p {color: red}</style><!-- note -->", "Slow dear"),
        ("<script> is what it printed", "is what it printed"),
        (
            "[h1]Plot[/h1][b]Dull[/b], see [url=https://a.b]this[/url] or [that](https://a.b)",
            "Plot Dull, see this or that",
        ),
        ("Cold_x000D_\nsoup, break&shy;fast", "Cold soup, breakfast"),
        ("Muy bien\n\n(Translated by Google)\nVery good", "Very good"),
        ("(Von Google übersetzt) Gut\n\nTeuer\n\n(Original)\nGood\n\nDear", "Gut Teuer"),
        ("[This review was collected as part of a promotion.] It fits but… More", "It fits but…"),
        ("#VALUE!", ""),
    ],
)
def test_markup_and_notices_are_not_read(text, seen):
    assert readable_line(text) == seen


@pytest.mark.parametrize(
    "text",
    ["I <3 it, as a<b and c>d <sigh>", "B&B, cut&copy &c;", "An app (Google Translate) read the (original) menu"],
)
def test_what_only_looks_like_markup_is_kept(text):
    assert readable_line(text) == text


def test_another_column_is_not_taken_for_the_original():
    translated = "(Translated by Google) Good\n\n(Original)\nBueno"
    texts = joined_texts([[translated, "Dear", translated], ["Dear", translated, translated]])
    assert list(map(readable_line, texts)) == ["Good Dear", "Dear Good", "Good Good"]


@pytest.mark.parametrize(
    "marked",
    [
        'The 15" screen is bright.|The keys are mushy.|My old 13" was better.',
        'Mine is 15".|Theirs is 13".',
        'She said "Food was cold.|Staff were rude."|Then we left.',
        "“Great cafe.|Rude staff.”|'It's dear.|Go.'",
        "Dear :( Bad food.|Good staff :)",
        'He said "wow!" and left (fast!) by bus.',
        "I use .NET and C#.|C++ is harder.",
    ],
)
def test_sentences_end_inside_quotation_marks_and_after_inch_marks(marked):
    assert split_sentences(marked.replace("|", " "), "en") == marked.split("|")


def test_models_are_given_the_names_of_emoji():
    said, spans = named_with_spans("Top👍🏽, ❤️ it™")
    assert [said[start:end].strip() for start, end in spans] == ["Top", "thumbs up", "red heart", "it"]
    assert name_emoji(["Top👍🏽, ❤️ it™", "Café"]) == [said, "Café"]
