"""`termwise` with an engine that answers at once, to time all that is not the model."""

import re

from termwise.cli.main import main
from termwise.engines import selection
from termwise.engines.base import Chunk, Engine
from termwise.engines.models.catalogue import Model

WORD = re.compile(r"[^\W\d]+")


def backwards(word: re.Match[str]) -> str:
    return word[0][::-1]


class Echo(Engine):
    """Spells each word backwards, and takes each hint."""

    name, slots = "echo", 48

    async def stream(self, request):
        question = request.prompt.question
        text = re.findall(r"Translate the following sentence to [^:]+: (.*)", question)[-1]
        hints = dict(re.findall(r'the word "([^"]+)" means "([^"]+)"', question))
        for source in sorted(hints, key=len, reverse=True):
            text = text.replace(source, WORD.sub(backwards, hints[source]))
        yield Chunk(WORD.sub(backwards, text), True)

    async def close(self):
        pass


async def select(*_):
    async def start():
        return Echo()

    return selection.Selection(Model("echo"), start, "echo")


if __name__ == "__main__":
    selection.select = select
    main()
