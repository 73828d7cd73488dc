"""Plain text. A line break inside a sentence does not end it."""

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.markup.splice import Text, text_token
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair
from termwise.text.sentences import line_starts


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    return parse(Text.read(file), choose("", ""))


def parse(text: Text, languages: Pair) -> Content:
    starts = line_starts(text.text)
    lines = (text.text[start:end] for start, end in zip([0, *starts], [*starts, None], strict=True))
    return text.content(languages, [text.hole([text_token(line)]) for line in lines])
