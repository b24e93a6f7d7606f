"""Words that name no subject. Most published lists hide subjects too, such as "room", "bill" and "small"."""

from collections.abc import Sequence
from functools import cache

from seedtopics.text.words import LANGUAGES

# Pronouns, determiners, prepositions, conjunctions, auxiliaries, the pieces of contractions, and the emptiest verbs.
ENGLISH = frozenset(
    """
    i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers herself it its
    itself they them their theirs themselves who whom whose which what whatever one ones someone something anyone
    anything everyone everything nobody nothing none a an the this that these those some any each every either neither
    both all another other others such same own no few many much more most less least several enough two three
    about above across after against along among around as at before behind below beside between beyond by despite down
    during except for from in inside into like near of off on onto out outside over per since through throughout till to
    toward towards under until up upon via with within without and or but nor so yet if unless because although though
    while whereas whether than when whenever where wherever why how however therefore otherwise am is are was were be
    been being have has had having do does did done doing will would shall should can cannot could may might must
    s t d m ll re ve don doesn didn isn aren wasn weren haven hasn hadn won wouldn couldn shouldn im ive dont didnt cant
    get gets got getting go goes going went gone come comes came make makes made take takes took taken say says said
    think thought know seem seems seemed let put not very too quite rather really just only even also still already
    again ever never always often sometimes usually now then here there well almost maybe perhaps actually definitely
    especially else instead anyway etc yes oh thing things lot lots bit way
    """.split()  # noqa: SIM905
)


def is_content_word(words: Sequence[str], language: str) -> list[bool]:
    """Whether each word is neither a number nor one of the language's stop words."""
    stop_words = _stop_words(language)
    return [word not in stop_words and not word.isdigit() for word in words]


def everyday_words(language: str) -> set[str]:
    """Return a language's long list, which has subjects such as "room" beside every auxiliary verb."""
    from stopwordsiso import stopwords

    return set(stopwords(language))


@cache
def _stop_words(language: str) -> frozenset[str]:
    """Return a language's short list, which is Snowball's, or else its long one."""
    if language == "en":
        return ENGLISH
    from bm25s import stopwords

    return frozenset(getattr(stopwords, f"STOPWORDS_{LANGUAGES[language].upper()}", None) or everyday_words(language))
