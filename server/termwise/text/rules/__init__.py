"""All that Termwise knows of each language. The values are in the files beside this."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib import resources
from typing import Any

from termwise.text.languages import primary


@dataclass(frozen=True)
class Rules:
    """Lists of words are texts, with spaces between the words."""

    wordiness: float = 1.0  # characters for one of English
    spaces_sentences: bool = True
    has_full_stop: bool = True
    bleu_tokenizer: str = "13a"
    abbreviations: str = ""  # whose full stop ends no sentence
    last_abbreviations: str = ""  # which may be a sentence's last word
    number_labels: str = ""  # abbreviations before a number, and otherwise words
    has_dotted_ordinals: bool = False
    sentence_opening: str = ""  # a pattern for first words, beyond the commonest ones
    capitalizes_nouns: bool = False
    has_own_capitals: bool = False  # a text in capitals is more than each letter's capital
    capital_i: str = "I"
    own_capital_words: str = ""
    has_many_plurals: bool = False  # words change with a number, well beyond one and many
    ordinal: str = ""  # a pattern for what follows the digits
    number_sounds: str = ""  # a pattern for words that follow the sound of a number
    lemmatizer: str = ""  # simplemma's and Snowball's names, where they are not the usual ones
    stemmer: str = ""
    only_adds_endings: bool = False  # a noun's other forms start with its dictionary form
    accents_lost_in_plural: str = ""
    participles: str = ""  # a term with such an ending is not its base word
    compound_links: Sequence[str] = ()  # what may join the parts of a compound
    affixes: str = ""  # also words, but no parts: "Vorteil" is no kind of "Teil"
    determiners: Sequence[str] = ()  # each in its genders
    short_parts: str = ""  # words of two letters that compounds are made of
    spaces_words: bool = True
    word_prefixes: str = ""  # a pattern for the small words that are joined to the next
    word_endings: str = ""  # without spaces: a pattern for what follows a word and makes no other
    inflections: Sequence[Sequence[str]] = ()  # a pattern in a term, and what may take its place
    roots: Sequence[Sequence[str]] = ()  # replacements that make a verb's two aspects the same
    verb_form: str = ""  # a pattern for the ending of a verb in a dictionary, if not `infinitive`
    particles: str = ""  # which may stand apart from their verb
    coordinators: str = ""  # "and", "or"
    modifiers_follow: bool = False  # in a term, they may come after the noun
    anaphors: str = ""  # a pattern for what refers back to a noun
    definite_article: str = ""  # patterns for what comes before a noun: one that is known,
    links_nouns: str = ""  # and one that describes another
    auxiliaries: str = ""  # a pattern
    right_doubles: str = ""  # a pattern for the words that may stand twice in a row
    negations: Sequence[str] = ()  # patterns for the plain ones, and for words that may imply one
    word_list: str = ""  # wordfreq's name, where it is not the usual one
    other_scripts: str = ""
    has_own_word_order: bool = False  # so the order of two numbers says nothing
    has_both_decimal_marks: bool = False
    indefinite_articles: str = ""
    number_words: Mapping[str, str] = field(default_factory=dict)  # by their value
    scale_words: Mapping[str, int] = field(default_factory=dict)  # with their power of ten
    infinitive: str = ""  # a pattern for its ending
    conjugation: Sequence[str] = ()  # patterns for an infinitive's ending, and for the other ones
    puts_verbs_last: bool = False
    separable_prefixes: str = ""
    conjunctions: str = ""  # which end a clause; "and" first
    imperative_pronoun: str = ""
    verb_signs: Sequence[Sequence[str]] = ()  # patterns before and after it, nearly always right
    noun_signs: Sequence[Sequence[str]] = ()
    plural_endings: str = ""  # a loanword's first
    pronouns: Sequence[str] = ()  # the formal and the informal "you", where there are both
    address: Sequence[str] = ()  # patterns that are sure signs of each
    address_if_meant: Sequence[str] = ()  # signs of each, if the source addresses the reader
    verb_address: Sequence[str] = ()  # the same, as patterns for "lemma form"
    imperatives: Sequence[str] = ()  # the same for a clause's first word, if the source orders
    before_order: str = ""  # a pattern for the words that may stand before that first word
    verb_endings: str = ""  # OLD:NEW; they turn a verb that is also a noun into only a verb
    you: str = ""  # a pattern for addressing the reader, where there is one way
    order: str = ""  # a pattern for an instruction's start


@cache
def _entries() -> dict[str, Rules]:
    merged: dict[str, dict[str, Any]] = {}
    for file in resources.files(__package__).iterdir():
        if file.name.endswith(".toml"):
            for tag, entry in tomllib.loads(file.read_text("utf-8")).items():
                merged.setdefault(tag, {}).update(entry)
    return {tag: Rules(**entry) for tag, entry in merged.items()}


def all_rules() -> list[Rules]:
    return list(_entries().values())


@lru_cache(maxsize=1024)
def rules(tag: str) -> Rules:
    return _entries().get(primary(tag), Rules())
