"""A text as its readers saw it, without the markup and notices that an export leaves in it."""

import html
import re
from html.parser import HTMLParser

from seedtopics.tables.cells import is_error

_BLOCKS = "br p div li ul ol tr table blockquote hr pre h1 h2 h3 h4 h5 h6 section article body html"
_INLINE = "a b i u s em strong span font img sub sup small big mark code strike del ins center tbody thead wbr meta"
_CELLS, _HIDDEN = "td th", "script style head"
# Any other word in angle brackets, such as <sigh>, is the writer's own.
_NAMES = "|".join(f"{_BLOCKS} {_INLINE} {_CELLS} {_HIDDEN}".split())
_TAG = re.compile(rf"(</?(?:{_NAMES}|\w:\w+)(?:\s[^<>=]*=[^<>]*)?\s*/?>|<!--[^<>]*-->|<!doctype[^<>]*>)", re.IGNORECASE)
# Without its semicolon, the end of "cut&copy" would be a sign.
_ENTITY = re.compile(r"&#?\w{1,32};")
_FORUM_LINE = re.compile(r"\[/?(?:h[1-6]|o?list|quote|hr|table|t[rdh]|\*)(?:=[^][]*)?\]", re.IGNORECASE)
_FORUM_STYLE = re.compile(r"\[/?(?:[bius]|strike|spoiler|url|code|color|size)(?:=[^][]*)?\]", re.IGNORECASE)
_MARKDOWN_LINK = re.compile(r"\[([^][]*)\]\(https?://[^\s()]*\)")
_INVISIBLE = re.compile("[\u00ad\u2060\ufeff]")

_TRANSLATED = re.compile(
    r"[(\uff08\[](?:(?:auto(?:matically)?[- ])?(?:translated (?:by|with)|traducido por|traducción de|traduit par"
    r"|tradotto da|traduzido pelo|tradução do|übersetzt von|vertaald door|översatt av|oversat af|oversatt av"
    r"|przetłumaczone przez|переведено|перекладено) (?:google|deepl|microsoft|bing)(?: translate)?"
    r"|von google übersetzt|google taraf\u0131ndan çevrildi|由 ?google ?(?:提供)?翻[译譯]|google ?による翻訳"
    r"|google 번역 제공)[)\uff09\]]",
    re.IGNORECASE,
)
_ORIGINAL = re.compile(
    r"[(\uff08\[](?:original(?:e|text| text)?|texto original|avis d['’]origine|origineel|oryginał|wersja oryginalna"
    r"|оригинал|оригінал|orijinal|原文|原始評論|원문|원본)[)\uff09\]]",
    re.IGNORECASE,
)
_PARAGRAPH_END = re.compile(r"\n\s*\n")
_NOTICES = ("[This review was collected as part of a promotion.]", "The media could not be loaded.")
_BUTTON = re.compile(r"([….\n])(?<![^.]\.) ?(?:(?<!\n)More|(?:Read|Show|See) (?:[Mm]ore|less|original))$", re.MULTILINE)


def readable(text: str) -> str:
    """Return a text without markup and notices. Of one that a platform translated, only the translation stays."""
    if is_error(text):
        return ""
    # Exports often escape what was escaped already.
    text = _rendered(_rendered(text)).replace("_x000D_\n", "\n").replace("_x000D_", "\n")
    for notice in _NOTICES:
        text = text.replace(notice, "")
    text = _FORUM_STYLE.sub("", _FORUM_LINE.sub("\n", _MARKDOWN_LINK.sub(r"\1", text)))
    return _BUTTON.sub(r"\1", _without_originals(_INVISIBLE.sub("", text)))


def readable_line(text: str) -> str:
    """Return the readable text on one line, in which its sentences can be found and marked."""
    return " ".join(readable(text).split())


def _rendered(text: str) -> str:
    if "<" not in text and "&" not in text:
        return text
    page = _Page()
    for place, piece in enumerate(_TAG.split(text)):
        if place % 2:
            page.feed(piece)
            page.reset()
        else:
            page.pieces.append(_ENTITY.sub(lambda entity: html.unescape(entity[0]), piece))
    return "".join(page.pieces)


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._opened: dict[str, int] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._opened[tag] = len(self.pieces)
        self._part(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in _HIDDEN.split() and tag in self._opened:
            del self.pieces[self._opened.pop(tag) :]
        self._part(tag)

    def _part(self, tag: str) -> None:
        self.pieces.append("\n\n" if tag in _BLOCKS.split() else " " if tag in _CELLS.split() else "")


def _without_originals(text: str) -> str:
    """Drop each original, which has as many paragraphs as its translation. Any others are from another column."""
    kept, *translations = _TRANSLATED.split(text)
    parts = [kept]
    for marked in translations:
        translation, *original = _ORIGINAL.split(marked, maxsplit=1)
        count = len(_paragraphs(translation))
        if original:
            parts += [translation, *_paragraphs(original[0])[count:]]
        else:
            parts[-1:] = [*_paragraphs(parts[-1])[: -count or None], translation]
    return "\n\n".join(parts)


def _paragraphs(text: str) -> list[str]:
    return [paragraph for paragraph in _PARAGRAPH_END.split(text) if paragraph.strip()]
