"""The little grammar that putting a term into a sentence takes."""

import regex

from termwise.terms.morphology import morphology
from termwise.text.languages import primary
from termwise.text.words import tokens
from termwise.translation.tidying import upper_first

# Determiners that differ by the gender of the noun after them.
_DETERMINERS = {
    "es": "el,la los,las un,una del,de_la al,a_la este,esta estos,estas",
    "fr": "le,la un,une du,de_la au,à_la ce,cette",
    "it": "il,la i,le un,una del,della al,alla nel,nella questo,questa",
    "pt": "o,a os,as um,uma do,da dos,das no,na este,esta",
    "ca": "el,la els,les un,una del,de_la",
    "nl": "de,het deze,dit",
    "de": "die,der,das den,das,die dem,der des,der "
    "eine,ein einen,ein,eine einem,einer im,in_der zum,zur",
}
_INFINITIVE = {
    **dict.fromkeys(("es", "pt", "ca"), "[aei]r"),
    **dict.fromkeys(("de", "nl"), "(e|el|er)n"),
    "fr": "[ei]r|re",
    "it": "[aei]re",
}
# Here a noun's other forms are its dictionary form plus an ending.
_ONLY_ADDS_ENDINGS = {"en", "es", "pt", "fr", "de", "nl", "da", "nb", "id", "ms"}


def with_other_determiners(text: str, language: str) -> list[str]:
    """If the text ends in a determiner, the text with that of each other gender."""
    groups = _DETERMINERS.get(primary(language), "").split()
    endings = [
        (found.start(), form, forms)
        for forms in (group.replace("_", " ").split(",") for group in groups)
        for form in forms
        if (found := regex.search(rf"(?<!\S){form} $", text, regex.I))
    ]
    if not endings:
        return []
    start, own, forms = min(endings, key=lambda ending: ending[0])
    others = (form for form in forms if form != own)
    return [
        f"{text[:start]}{upper_first(form, language) if text[start].isupper() else form} "
        for form in others
    ]


def is_infinitive(term: str, language: str) -> bool:
    ending = _INFINITIVE.get(primary(language))
    return bool(ending and regex.fullmatch(rf"\p{{Ll}}+(?:{ending})", term))


def is_made_up(form: str, term: str, language: str) -> bool:
    """The dictionary knows the term, but not what the model made of it."""
    written, own = (morphology(language).analyse(tokens(text)[-1].text) for text in (form, term))
    return own.known and not (written.known or morphology(language).is_conjugated(written, own))


def puts_verbs_last(language: str) -> bool:
    return primary(language) in ("de", "nl")


def as_split_imperative(term: str, rest: str, language: str) -> str | None:
    """ "Anlegen" before " Sie ein Konto." is "Legen Sie ein Konto an."."""
    if not rest.startswith(" Sie ") or not is_infinitive(term.lower(), language):
        return None
    for prefix in sorted(morphology(language).separable_prefixes, key=len, reverse=True):
        verb = term[len(prefix) :]
        if term.lower().startswith(prefix) and morphology(language).analyse(verb).known:
            end = next(regex.finditer(r"[,.:;!?](?!\w)| und \w+ Sie |$", rest)).start()
            return (
                f"{verb.capitalize() if term.istitle() else verb}{rest[:end]} {prefix}{rest[end:]}"
            )
    return None


def openings(term: str, language: str, source_is_inflected: bool) -> list[str]:
    """What to force: a stem where the model could not otherwise inflect, then the whole term."""
    if source_is_inflected and term.endswith(("ón", "és")):  # the plural loses the accent
        return [term[:-2], term]
    first, *rest = tokens(term)
    stem = first.text[: len(morphology(language).analyse(first.text).stem)]
    if rest:
        needs_stem = source_is_inflected or primary(language) not in _ONLY_ADDS_ENDINGS
    else:
        needs_stem = primary(language) not in _ONLY_ADDS_ENDINGS or is_infinitive(term, language)
    return [stem, term] if needs_stem and len(stem) > 3 and stem != term else [term]
