"""Whether a target is in its language, all of it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise

import regex

from termwise.checks.finding import Check, Message, Severity, graded
from termwise.checks.subject import Subject
from termwise.text.frequency import FUNCTION_WORD, frequencies, lead, list_files, read_list
from termwise.text.languages import english_name, primary, script
from termwise.text.rules import rules
from termwise.text.words import UNSPACED, fold, folded_words

_SCRIPTS = {"Jpan": "Hani Hira Kana", "Kore": "Hang Hani", "Hans": "Hani", "Hant": "Hani"}
# Not an option, a path or a name in a program.
_WORD = regex.compile(r"(?<![\w/\\=<$@&.-])[\p{L}\p{M}]++(?![\w/\\=>(]|\.\w)")
_QUOTED = regex.compile(
    r"""["“„«‘‚»`「『][^"“”«»‘’`」』]{1,200}["“”»«’‘`'」』]|\B'[^']{1,200}'\B"""
)
_KANA = regex.compile(r"\p{Hiragana}")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_COMMON = 5.0
_SHORTEST_RUN = 3


@cache
def _own_letter(language: str) -> regex.Pattern[str]:
    code = script(language) or "Latn"
    names = [*_SCRIPTS.get(code, code).split(), *rules(language).other_scripts.split()]
    try:
        return regex.compile("|".join(rf"\p{{Script={name}}}" for name in names))
    except regex.error:
        return regex.compile(r"\p{L}")


@cache
def _owners(code: str | None) -> dict[str, dict[str, float]]:
    """The languages of a script in which each word is common, and how common."""
    owners: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for language in list_files():
        listed = read_list(language, _COMMON) if script(language) == code else {}
        for word, frequency in listed.items():
            owners[word][language] = frequency
    return dict(owners)


@Check("wrong-language", Severity.ERROR, "The target is in another language or script")
def wrong_language(subject: Subject) -> Iterator[Message]:
    language, name = subject.languages.target, english_name(subject.languages.target)
    copied = set(folded_words(subject.prose[0]))
    own = [word.casefold() for word in _WORD.findall(subject.prose[1]) if fold(word) not in copied]
    text = " ".join(own)
    if not _own_letter(language).search(subject.prose[1]):
        if sum(len(word) > 2 for word in own) > 2 or (len(text) > 2 and not text.isascii()):
            yield f"the translation is not in the script of {name}"
    elif script(language) in ("Hans", "Hant"):
        if len(_KANA.findall(text)) > 2:
            yield f"the translation is in Japanese, not {name}"
    elif script(language) == "Jpan":
        if len(text) > 12 and regex.fullmatch(r"[\p{Han} ]+", text) and "的" in text:
            yield graded(f"the translation seems to be in Chinese, not {name}", False)
    elif len(own) > 1 and not _UNSPACED.search(text) and frequencies(language):
        yield from _likelier_language(own, language)


def _likelier_language(own: list[str], language: str) -> Iterator[Message]:
    known = frequencies(language)
    if not regex.match(_own_letter(language), own[0]) or rules(language).other_scripts:
        return
    strange = [word for word in own if known.get(word, 0) < _COMMON - 0.5]
    if len(strange) < 0.4 * len(own) or sum(word not in known for word in own) < 0.25 * len(own):
        return
    votes: Counter[str] = Counter()
    for word in own:
        for other, frequency in _owners(script(language)).get(word, {}).items():
            votes[other] += round(100 * (frequency - known.get(word, 0)))
    ranked = []
    for other, _ in votes.most_common(4):
        leads = [lead(word, other, language) for word in own]
        clear = sum(one >= 1 for one in leads)
        if clear >= max(2, len(own) / 2) and sum(one <= -1 for one in leads) <= len(own) // 10:
            ranked.append((sum(leads), clear, other))
    if ranked:
        _, clear, other = max(ranked)
        names = english_name(other), english_name(language)
        yield graded("the translation seems to be in {}, not {}".format(*names), clear > 3)


@Check("leftover", Severity.WARNING, "Some words of the source were left in the target")
def leftover(subject: Subject) -> Iterator[str]:
    (source, target), pair = subject.prose, subject.languages
    if primary(pair.source) == primary(pair.target) or not frequencies(pair.source):
        return
    kept = {word for use in subject.uses for match in use.allowed for word in match.value.split()}

    def is_foreign(word: str, least: float) -> bool:
        is_listed = frequencies(pair.target) or not _own_letter(pair.target).match(word)
        is_common = frequencies(pair.source).get(word.casefold(), 0) >= least
        return bool(is_listed) and is_common and lead(word, pair.source, pair.target) > 1

    if source.strip() == target.strip():
        label = regex.fullmatch(r"\W*(\p{Lu}\p{Ll}{2,}(?: \p{Ll}+)?)[\s.:!?…]*", source)
        if label and all(is_foreign(w, 3.8) and w not in kept for w in label[1].split()):
            yield f'"{label[1]}" seems to be untranslated'
        return
    for span in subject.target.enclosed().values():  # a command or a title, as in quotes
        if (inner := span.of(subject.target.flat)) and inner != subject.target.flat:
            target = target.replace(inner, "|")
    theirs = source.split()
    links = set(pairwise(theirs))
    said = regex.sub(f"[{UNSPACED}]+", " | ", _QUOTED.sub("|", target)).split()
    for is_copied, group in groupby(pairwise(said), links.__contains__):
        if not is_copied:
            continue
        first, *rest = group
        run = [word.rstrip(".,;:!?") for word in (*first, *(link[1] for link in rest))]
        plain = [word for word in run if word.isalpha() and word.islower() and word not in kept]
        if (
            len(plain) >= max(_SHORTEST_RUN, len(run) - 1)
            and sum(is_foreign(word, 3.5) for word in plain) >= _SHORTEST_RUN - 1
            and any(is_foreign(word, FUNCTION_WORD) for word in plain)
        ):
            yield f'"{" ".join(run)}" seems to be untranslated'
