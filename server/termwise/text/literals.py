"""What is never translated: URLs and placeholders."""

import regex

URL = regex.compile(
    r"(?:\b(?:https?|ftp)://|\bwww\.)(?:[\w\-.~:/?#@!$&*+,;=%]|\([\w\-.%]*\))++(?<![.,;:!?])"
    r"|(?:\b(?:https?|ftp)://|\bwww\.)[\w\-.~:/?#@!$&*+,;=%]*[\w/=#]"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+",
    regex.ASCII,
)
PLACEHOLDER = regex.compile(
    # printf, but not the "%ige" of "5%ige Lösung"
    r"(?<![\d%])%(?:\d+\$|\(\w+\))?[-+0#]*(?:\d+|\*)?(?:\.\d+)?(?:hh?|ll?|z)?[diuxXfFeEgGcsp@](?!\p{Ll})"
    r"|(?<!\d)%\d\b|\{\{\s*[\w.]+\s*\}\}|\$?\{[\w.]*(?:[:!][^{}\s]*|,\s*(?:number|date|time)[^{}]*)?\}"
)


def without_literals(text: str) -> str:
    return PLACEHOLDER.sub(" ", URL.sub(" ", text))
