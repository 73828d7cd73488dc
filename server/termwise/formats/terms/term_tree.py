"""What TBX and MultiTerm XML share: entry, language and term levels, each with its fields."""

from collections.abc import Callable, Iterator

from termwise.formats.terms.fields import Field, make_term, named
from termwise.formats.terms.reading import Reading
from termwise.formats.terms.vocabulary import clean
from termwise.formats.xmlstream import Element, local_name, text_of
from termwise.text.concept import Concept, Term

# A term's components and change records have fields of their own, which are not the term's.
_NOT_OWN_FIELDS = {"termCompList", "termCompSec", "transacGrp"}


def read_concept(
    entry: Element,
    reading: Reading,
    language_levels: set[str],
    term_levels: set[str],
    language_of: Callable[[Element], str | None],
) -> Concept:
    reading.number += 1
    skipped = language_levels | term_levels | _NOT_OWN_FIELDS

    def fields(element: Element) -> Iterator[Field]:
        yield from ((str(name), str(value)) for name, value in element.attrib.items())
        for child in element:
            if (name := local_name(child)) not in skipped:
                yield child.get("type") or name, text_of(child)
                yield from fields(child)

    terms: list[Term] = []
    is_untranslated = len({text_of(term) for term in entry.iter("{*}term")} - {""}) == 1
    entry_fields = list(fields(entry))
    for section in entry:
        if local_name(section) not in language_levels or not (language := language_of(section)):
            continue
        inherited = [*fields(section), *entry_fields]
        for group in section:
            if local_name(group) in term_levels and (term := group.find(".//{*}term")) is not None:
                own = named([*fields(group), *inherited])
                terms.append(
                    make_term(
                        clean(text_of(term)),
                        language,
                        own,
                        reading,
                        is_untranslated=is_untranslated,
                    )
                )
    return Concept(tuple(term for term in terms if term.text))
