"""What is never translated: URLs and placeholders."""

import regex

URL = regex.compile(
    r"(?:\b(?:https?|ftp)://|\bwww\.)(?:[\w\-.~:/?#@!$&*+,;=%]|\([\w\-.%]*\))++(?<![.,;:!?])"
    r"|(?:\b(?:https?|ftp)://|\bwww\.)[\w\-.~:/?#@!$&*+,;=%]*[\w/=#]"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+",
    regex.ASCII,
)
PRINTF = (
    r"%(?:\d+\$|\(\w+\))?[-+0#']*(?:\d+|\*(?:\d+\$)?)?(?:\.(?:\d+|\*(?:\d+\$)?))?"
    r"(?:hh?|ll?|[zjtL])?[diouxXfFeEgGcsp@]"
)
NAMED = (
    r"(?<!\d)%L?\d(?![\d$A-Za-z])|%<\w+>[-.\d]*[sdf]|\{\{\s*[\w.]+\s*\}\}"
    r"|[$%]?\{[\w.]*(?:[:!][^{}\s]*|,\s*(?:number|date|time)[^{}]*)?\}"
    r"|(?<![A-Za-z\d$])\$(?:[A-Za-z_][A-Za-z_\d]*+|\([A-Za-z_]+\))"
)
# Not the "%ige" of "5%ige Lösung".
PLACEHOLDER = regex.compile(rf"(?<![\d%]){PRINTF}(?![a-zß-ÿ])|{NAMED}")


def without_literals(text: str) -> str:
    return PLACEHOLDER.sub(" ", URL.sub(" ", text))
