"""HTML, and fragments of it. Tags stay as they were written, but for their visible attributes."""

import html
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import regex
import webencodings

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.markup.ruby import ruby_token
from termwise.formats.markup.splice import Piece, Text, Token, text_token, unwrapped
from termwise.formats.source import SourceFile
from termwise.text import languages
from termwise.text.languages import Pair
from termwise.text.segment import Kind

MARKUP = regex.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<\?php.*?(?:\?>|\Z)|<[!?][^>]*+>?"
    r"|<(?<closes>/?)(?<name>[A-Za-z][^\s/<>]*+)"
    r"""(?<attributes>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+)>""",
    regex.S,
)
# A template's tag, or an expression of JSX. The bounds keep one that is never closed cheap.
BRACES = (
    r"""(?<braces>\{(?:[^{}"'`]++|"[^"\n]{0,500}+"|'[^'\n]{0,500}+'|`[^`]{0,5000}+`|["'`]"""
    r"|(?=[^}]{0,2000}+\})(?&braces))*+\})"
)
TEMPLATE_TAG = r"\{\{.{0,1000}?\}\}+|\{%.{0,1000}?%\}"
_TEMPLATE_TAG = regex.compile(f"({TEMPLATE_TAG})", regex.S)
_ATTRIBUTE = regex.compile(
    r"""(?<![^\s=/"'])([^\s=/"'{]++)\s*+=\s*+(?|(")([^"]*+)"|(')([^']*+)'|()(?!\{)(\S++))"""
    rf"|{BRACES}(*SKIP)(*F)"
)
_CHARSET = regex.compile(
    rb"""<(?:meta[^>]*charset|\?xml[^>]*encoding)\s*=\s*["']?([\w-]+)""", regex.I
)
_SPACE = regex.compile(r"[ \t\r\n\f]+")
_LINE_WRAP = regex.compile(r"[ \t\r\n\f]{2,}|[\t\r\f]")


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


BLOCKS = _names("""
    address article aside base blockquote body button caption center col colgroup dd details dialog
    dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head
    header hgroup hr html iframe legend li link main menu meta nav noframes noscript ol optgroup
    option p pre section select style summary table tbody td template textarea tfoot th thead title
    tr ul""")
_VOID = _names("area base br col embed frame hr img input link meta param source track wbr")
_NOT_PROSE = _names("script style code kbd samp var math svg")
_VISIBLE = _names("""
    alt title caption description placeholder label summary abbr aria-label aria-description""")
_VISIBLE_META = regex.compile(r"description|keywords|(og|twitter):(title|description|image:alt)")


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    text = Text.read(file, _stated_encoding)
    root = regex.search(r"<html\s([^>]*)>", text.text[:10_000], regex.I)
    pair = choose(_attributes(root[1]).get("lang", "") if root else "", "")
    return text.content(pair, Markup(text, pair).pieces(text.text))


def _stated_encoding(data: bytes) -> str:
    stated = _CHARSET.search(data[:4096])
    known = stated and webencodings.lookup(stated[1].decode())
    return str(known.name) if known and not known.name.startswith("utf-16") else "utf-8"


def _attributes(written: str) -> dict[str, str]:
    return {name.lower(): value for name, _, value, _ in _ATTRIBUTE.findall(written)}


@dataclass
class Markup:
    text: Text
    languages: Pair
    is_html: bool = True
    """Else it is XML, of which nothing is known: every tag is inline."""
    ignored: frozenset[str] = frozenset()
    """Further elements whose content is not translated."""
    syntax: regex.Pattern[str] = MARKUP
    has_components: bool = False
    """Then <Link> is one, and not HTML's <link>."""

    def pieces(self, written: str) -> list[Piece]:
        pieces: list[Piece] = []
        run: list[Token] = []
        done, keeps_space = 0, not self.is_html
        while found := self.syntax.search(written, done):
            run.append(text_token(written[done : found.start()]))
            token, done = self.token(found)
            name = self._name(found)
            if self.is_html and name in BLOCKS:
                pieces += [*self._paragraph(run, keeps_space), *token.raw]
                run = []
                if name in ("pre", "textarea"):
                    keeps_space = token.kind is Kind.OPEN
            else:
                run.append(token)
        return [*pieces, *self._paragraph([*run, text_token(written[done:])], keeps_space)]

    def _name(self, tag: regex.Match[str]) -> str:
        name: str = tag["name"] or ""
        is_component = self.has_components and not name.isupper() and name != "Code"
        return name if is_component else name.lower()

    def token(self, found: regex.Match[str]) -> tuple[Token, int]:
        """And where it ends: an element that is not translated is one token."""
        if not found["name"]:
            return Token((found[0],), Kind.STANDALONE), found.end()
        name = self._name(found)
        if self.is_html and name[0] == "r" and (ruby := ruby_token(found.string, found.start())):
            return ruby
        if found["closes"]:
            return Token((found[0],), Kind.CLOSE, name), found.end()
        is_empty = found[0].endswith("/>") or (self.is_html and name in _VOID)
        attributes = (
            _attributes(found["attributes"]) if self.is_html and found["attributes"] else {}
        )
        is_barred = attributes.get("translate", "").lower() == "no"
        is_barred |= "notranslate" in attributes.get("class", "").split()
        is_barred &= name != "html"  # there it is meant for browsers' translators
        if is_barred or name in self.ignored or (self.is_html and name in _NOT_PROSE):
            end = found.end() if is_empty else _element_end(found, name)
            return Token((found.string[found.start() : end],), Kind.STANDALONE), end
        is_plain = not attributes and not (self.is_html and name == "html")
        raw = (found[0],) if is_plain else tuple(self._tag(found, name, attributes))
        return Token(raw, Kind.STANDALONE if is_empty else Kind.OPEN, name), found.end()

    def _tag(self, found: regex.Match[str], name: str, known: dict[str, str]) -> Iterator[Piece]:
        written, done = found.string, found.start()
        target = self.languages.target
        direction = "rtl" if languages.is_right_to_left(target) else "ltr"
        for attribute in _ATTRIBUTE.finditer(written, *found.span("attributes")):
            key, quote, value = attribute[1].lower(), attribute[2], attribute[3]
            new: Piece
            if key in ("lang", "xml:lang") and (name == "html" or self._is_source(value)):
                new = target
            elif key == "dir" and name in ("html", "body"):
                new = direction
            elif _is_visible(key, name, known) and value.strip():
                new = self.attribute(value, quote)
            else:
                continue
            yield from (written[done : attribute.start(3)], new)
            done = attribute.end(3)
        yield written[done : found.end() - 1]
        if name == "html":
            yield "" if "lang" in known else f' lang="{target}"'
            yield "" if "dir" in known or direction == "ltr" else ' dir="rtl"'
        yield ">"

    def attribute(self, value: str, quote: str) -> Piece:
        tokens = template_tokens(value, lambda raw: _SPACE.sub(" ", html.unescape(raw)))
        return self.text.hole(tokens, partial(_attribute_text, quote))

    def _is_source(self, tag: str) -> bool:
        return languages.primary(tag.lower()) == languages.primary(self.languages.source)

    def _paragraph(self, run: list[Token], keeps_space: bool) -> list[Piece]:
        if len(run) == 1 and not run[0].value.strip():
            return list(run[0].raw)
        if not any(token.value.strip() for token in run if not token.kind):
            return [piece for token in run for piece in token.raw]
        first = run[0].value
        run[0] = text_token(first.lstrip())
        last = run[-1].value
        run[-1] = text_token(last.rstrip())

        def read(token: Token) -> Token:
            if token.kind:
                return token
            spaced = token.value if keeps_space else _LINE_WRAP.sub(_one_space, token.value)
            return Token(token.raw, None, html.unescape(spaced))

        tokens = list(map(read, run))
        hole = self.text.hole(tokens if keeps_space else unwrapped(tokens), _body_text)
        return [first.removesuffix(first.lstrip()), hole, last.removeprefix(last.rstrip())]


def template_tokens(written: str, read: Callable[[str], str]) -> list[Token]:
    return [
        Token((part,), Kind.STANDALONE) if number % 2 else text_token(part, read(part))
        for number, part in enumerate(_TEMPLATE_TAG.split(written))
    ]


def _one_space(spaces: regex.Match[str]) -> str:
    return "\n" if spaces[0].strip(" \t\f") else " "


def _is_visible(key: str, element: str, attributes: dict[str, str]) -> bool:
    if key == "value" and element == "input":
        return attributes.get("type", "").lower() in ("submit", "button", "reset")
    if key == "content" and element == "meta":
        name = attributes.get("name") or attributes.get("property", "")
        return bool(_VISIBLE_META.fullmatch(name.lower()))
    return key in _VISIBLE and element not in ("link", "style")


def _body_text(text: str) -> str:
    return html.escape(text, quote=False).replace("\xa0", "&#160;")


def _attribute_text(quote: str, text: str) -> str:
    escaped = _body_text(text)
    return escaped.replace(quote, html.escape(quote)) if quote else f'"{html.escape(text)}"'


def _element_end(start: regex.Match[str], name: str) -> int:
    """One whose end tag is left out ends at the next block."""
    tags = regex.compile(rf"<(/?){regex.escape(name)}(?=[\s/>])[^>]*>", regex.I)
    depth = 1
    for tag in tags.finditer(start.string, start.end()):
        if not tag[1] and name in ("p", "option", "dt", "dd"):
            break
        depth += -1 if tag[1] else name not in ("script", "style")
        if not depth:
            return tag.end()
    later = MARKUP.finditer(start.string, start.end())
    blocks = (tag.start() for tag in later if (tag["name"] or "").lower() in BLOCKS)
    return next(blocks, len(start.string))
