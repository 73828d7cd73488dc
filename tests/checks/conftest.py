import pytest

from termwise.checks.review import review
from termwise.terms.glossary import find_terms
from termwise.terms.termbase import Termbase
from termwise.text import tagged
from termwise.text.concept import TermPair
from termwise.text.languages import Pair


@pytest.fixture
def reviewed():
    def run(source, target, languages="de", terms=""):
        """`languages` is the target's, or "source>target". `terms` is "a=b; c=d"."""
        pair, parsed = Pair(*f"en>{languages}".split(">")[-2:]), tagged.parse(source)
        pairs = [TermPair(*term.split("=")) for term in terms.split("; ") if term]
        termbases = [Termbase.of(pairs, pair)]
        found = find_terms(parsed.flat, termbases)
        return review(parsed, tagged.parse_translation(target, parsed), pair, found, termbases)

    return run


@pytest.fixture
def found(reviewed):
    def ids(*arguments):
        """A warning's id has a question mark."""
        findings = reviewed(*arguments).findings
        return " ".join(sorted({f.id + "?" * (f.severity == "warning") for f in findings}))

    return ids
