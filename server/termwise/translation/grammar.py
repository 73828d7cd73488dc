"""The little grammar that putting a term into a sentence takes."""

import regex

from termwise.alignment.locate import skeleton
from termwise.terms.morphology import morphology, verb_lemmas
from termwise.text.rules import rules
from termwise.text.words import tokens
from termwise.translation.tidying import upper_first


def with_other_determiners(text: str, language: str) -> list[str]:
    """If the text ends in a determiner, the text with that of each other gender."""
    endings = [
        (found.start(), form, forms)
        for forms in (group.split("|") for group in rules(language).determiners)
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
    ending = rules(language).infinitive
    return bool(ending and regex.fullmatch(rf"\p{{Ll}}+(?:{ending})", term))


def is_verb_form(word: str, term: str, language: str) -> bool:
    """Also where the dictionary knows the word only as a noun."""
    return term.lower() in verb_lemmas(word, language)


def is_derived(word: str, term: str, language: str) -> bool:
    """As "epidémica" is from "epidemia"."""
    stem, own = skeleton(morphology(language).analyse(term).stem), skeleton(word)
    return 4 < len(stem) < len(own) <= len(stem) + 5 and own.startswith(stem)


def is_made_up(form: str, term: str, language: str) -> bool:
    """The dictionary knows the term, but not what the model made of it."""
    written, own = (morphology(language).analyse(tokens(text)[-1].text) for text in (form, term))
    return own.known and not (written.known or morphology(language).is_conjugated(written, own))


def as_split_imperative(term: str, rest: str, language: str) -> str | None:
    """ "Anlegen" before " Sie ein Konto." is "Legen Sie ein Konto an."."""
    pronoun, conjunction = (
        rules(language).imperative_pronoun,
        rules(language).conjunctions.partition(" ")[0],
    )
    if (
        not pronoun
        or not rest.startswith(f" {pronoun} ")
        or not is_infinitive(term.lower(), language)
    ):
        return None
    for prefix in sorted(morphology(language).separable_prefixes, key=len, reverse=True):
        verb = term[len(prefix) :]
        if term.lower().startswith(prefix) and morphology(language).analyse(verb).known:
            end = next(
                regex.finditer(rf"[,.:;!?](?!\w)| {conjunction} \w+ {pronoun} |$", rest)
            ).start()
            return (
                f"{verb.capitalize() if term.istitle() else verb}{rest[:end]} {prefix}{rest[end:]}"
            )
    return None


def openings(term: str, language: str, source_is_inflected: bool) -> list[str]:
    """What to force: a stem where the model could not otherwise inflect, then the whole term."""
    if source_is_inflected and term[-2:] in rules(language).accents_lost_in_plural.split():
        return [term[:-2], term]
    first, *rest = tokens(term)
    stem = first.text[: len(morphology(language).analyse(first.text).stem)]
    if rest:
        needs_stem = source_is_inflected or not rules(language).only_adds_endings
    else:
        needs_stem = not rules(language).only_adds_endings or is_infinitive(term, language)
    return [stem, term] if needs_stem and len(stem) > 3 and stem != term else [term]


def longer_forms(term: str, language: str) -> list[str]:
    """The plurals that the dictionary knows of a noun, or else that of a loanword."""
    if not term.isalpha() or is_infinitive(term, language):
        return []
    analyse, endings = morphology(language).analyse, rules(language).plural_endings.split()
    forms = [analyse(term + ending) for ending in endings]
    known = [
        term + e
        for e, form in zip(endings, forms, strict=True)
        if form.known and form.lemma == analyse(term).lemma
    ]
    return known or [term + ending for ending in endings[:1] if not analyse(term).known]
