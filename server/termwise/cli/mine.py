"""termwise mine"""

from pathlib import Path
from typing import Annotated

import typer

from termwise.base.errors import InputError
from termwise.cli import options
from termwise.cli.console import progress_bar, say


def mine(
    out: Annotated[Path, typer.Option("--output", "-o", help="A .tbx, .xlsx or .csv file.")],
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[MEMORY]", help="A TMX or .sdltm file.")
    ] = None,
    source: options.From = "",
    target: options.To = "",
    aligner: options.Aligner = "statistical",
    min_count: Annotated[int, typer.Option(min=1, help="Leave out pairs seen less often.")] = 2,
    document: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Without a memory: mine for its rare words.")
    ] = None,
    corpus: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE...", help="Texts or folders in the target language."),
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(metavar="MODEL", help="A multilingual encoder, or none.")
    ] = None,
    vectors: Annotated[
        tuple[Path, Path] | None,
        typer.Option(metavar="SOURCE TARGET", help="Aligned word vectors, in the encoder's place."),
    ] = None,
    tmx: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also translate corpus sentences back.")
    ] = None,
    back_translate: Annotated[
        int, typer.Option(min=1, max=5, help="For --tmx: how many of a word's good candidates.")
    ] = 1,
    termbases: options.Termbases = None,
    memories: options.Memories = None,
    profile: options.ProfileName = "",
    model: options.Model = None,
    engine: options.Engine = None,
    force: options.Force = False,
) -> None:
    """Mine term pairs for review: from a memory, or from texts in the target language."""
    from termwise.api.python.translator import Translator
    from termwise.documents import output
    from termwise.formats.memories import tmx_writer
    from termwise.mining.review_files import WRITERS

    files = [*(corpus or []), *(files or [])]  # "--corpus a b" makes b an argument
    if bool(document) != bool(corpus) or not (document or len(files) == 1):
        raise InputError("name one memory, or both --document and --corpus")
    if out.suffix.lower() not in WRITERS:
        raise InputError(f"{out}: unknown output format; use {', '.join(WRITERS)}")
    if tmx and not document:
        raise InputError("--tmx goes with --document")
    inputs = [*files, *filter(None, [document]), *(termbases or []), *(memories or [])]
    for path in filter(None, (out, tmx)):
        output.check_writable(path, inputs, force)
    with Translator(model, engine) as translator:
        service, run = translator.service, translator.run
        if document:
            known = translator.options(
                source, target, options.files(termbases, None, memories) | {"profile": profile}
            )
            languages, pairs = run(
                service.mine_corpus(known, document, files, encoder, vectors, say)
            )
        else:
            known = translator.options(source, target, {"memories": files})
            languages, pairs = run(service.mine_memory(known, aligner, min_count))
        output.write(out, WRITERS[out.suffix.lower()](pairs, languages))
        say(f"{out}: {len(pairs)} pairs, the surest first")
        if tmx:
            with progress_bar("translating back") as show:
                units = run(service.synthesise(profile, pairs, languages, back_translate, show))
            output.write(tmx, b"".join(tmx_writer.write(units, languages)))
            say(f"{tmx}: {len(units)} synthetic pairs, marked as machine-made")
