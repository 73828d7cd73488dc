"""Which language a text is in, for the callers that do not say."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from termwise.text import languages

# A few words can pass for many languages, so the likely ones get a head start.
_SHORT_TEXT = 40
_SURE = 0.9
_COMMON = {"en", "de", "fr", "es", "it", "pt", "nl", "pl", "ru", "zh", "ja", "ko", "ar"}


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def detect(text: str, usual: str = "", target: str = "") -> tuple[str, float]:
    """And how sure that is, from 0 to 1. `usual` is the profile's source language."""
    ranking = [(tag, float(p)) for tag, p in _identifier().rank(text[:2000]) if tag != "zxx"]
    best, probability = ranking[0]
    is_sure = probability >= _SURE and len(text.strip()) > _SHORT_TEXT
    if usual and languages.primary(usual) != languages.primary(target):
        if not is_sure or languages.primary(usual) == languages.primary(best):
            return usual, dict(ranking).get(languages.primary(usual), 0.0)
    elif not is_sure:
        best, probability = max(ranking, key=lambda one: one[1] * (20 if one[0] in _COMMON else 1))
    return languages.standardize(best) or best, probability
