"""Scoring against references. Its libraries are slow to import."""

import hashlib
import tempfile
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from termwise.formats.source import SourceFile
from termwise.service.calls.operating import OperatingCalls
from termwise.service.requests import Options, Sampling
from termwise.service.setups import languages_of
from termwise.store.profile import File, Files
from termwise.terms.dictionary import frequent_in

if TYPE_CHECKING:
    from termwise.evaluation.evaluation import Evaluation, ShowProgress


class EvaluatingCalls(OperatingCalls):
    def conditions(self) -> list[str]:
        from termwise.evaluation.conditions import BEST_MATCH, CONDITIONS

        return [*CONDITIONS, BEST_MATCH]

    async def evaluation(
        self,
        options: Options,
        asked: Sampling,
        aligner: str,
        folder: Path | None,
        progress: ShowProgress,
    ) -> tuple[Evaluation, str]:
        """And the signature that reproduces it."""
        from termwise.evaluation import samples
        from termwise.evaluation.conditions import Experiment
        from termwise.evaluation.evaluation import Evaluation

        runtime, options = self._runtime, self.resolved(options)
        everything = samples.read(asked.file, languages := languages_of(options))
        if not (chosen := samples.choose(everything, asked.rows, asked.size, asked.seed)):
            raise asked.file.error("there is no segment to score")
        await runtime.model.selection(languages)
        generator = await runtime.model.generator(options.profile, options.no_cache)
        options = replace(
            options, frequent_words=tuple(frequent_in(one.item.text for one in everything))
        )
        with tempfile.TemporaryDirectory() as scratch:
            if any(memory.sha256 == asked.sha256 for memory in options.files.memories):
                (rest := Path(scratch, "held-out.tmx")).write_bytes(
                    data := b"".join(samples.held_out(asked.file, languages, chosen))
                )
                file = File(hashlib.sha256(data).hexdigest(), rest.name)
                runtime.resources.local[file.sha256] = SourceFile.at(rest)
                others = options.files.without(lambda own: own.sha256 == asked.sha256)
                options = replace(options, profile="", files=others + Files(memories=(file,)))
            setup = await runtime.setups.make(options, True, generator.selection.model, aligner)
        evaluation = Evaluation(generator, Experiment(setup, chosen, asked.seed), folder, progress)
        model, bounds = await self.get_model(), (asked.rows.start, asked.rows.stop, asked.rows.step)
        fields = {
            "termwise": metadata.version("termwise"),
            "set": asked.sha256[:12],
            "languages": "-".join(languages),
            "rows": ":".join("" if bound is None else str(bound) for bound in bounds),
            "sample": len(chosen),
            "seed": asked.seed,
            **({"aligner": aligner} if setup.mined else {}),
            "terms": sum(map(len, evaluation.scorer.terms)),
            **{
                role: "+".join(f.sha256[:12] for f in own)
                for role, own in options.files.by_role().items()
                if own
            },
            "model": f"{model.name}({generator.selection.fingerprint})",
            "engine": model.engine,
            "prompt": model.prompt,
        }
        own = "|".join(f"{key}:{value}" for key, value in fields.items())
        return evaluation, f"{own} {evaluation.scorer.signature()}"
