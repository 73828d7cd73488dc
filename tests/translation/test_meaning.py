import re

import pytest

from support import TEST_MODEL, ScriptedEngine, json_lines, termwise
from termwise import Translator
from termwise.documents import report
from termwise.engines.base import Scored

SOURCE = "Open the valve, and then start the pump."
RIGHT = "Öffnen Sie das Ventil, und starten Sie dann die Pumpe."
OPPOSITE = "Schließen Sie das Ventil, und starten Sie dann die Pumpe."
SHORT = "Öffnen Sie das Ventil."


class Judge(ScriptedEngine):
    """Doubts one word, and an early end."""

    async def score(self, request, text):
        doubts = {" Schließen": -12, " consistent": -4} if "Schließen" in text else {}
        doubts["."] = -9 if "Pumpe" not in text else -0.01
        tokens = re.findall(r" ?\w+|\W", text)
        return [Scored(token, doubts.get(token, -0.01)) for token in tokens]


def translated(target, tmp_path, engine=Judge, **settings):
    with Translator(engine(lambda _: target).selection(), home=tmp_path) as translator:
        return translator.translate(SOURCE, "en", "de", no_repair=True, **settings)


def messages(result):
    return [finding.message for finding in result.findings if finding.id == "meaning"]


def test_only_meaning_gives_a_risk(tmp_path):
    assert translated(RIGHT, tmp_path).risk is None
    result = translated(RIGHT, tmp_path, meaning=True)
    assert result.risk < 0.1 and not result.findings


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (OPPOSITE, 'it may contradict the source; look at "Schließen"'),
        (SHORT, "a part may be missing"),
    ],
)
def test_a_high_risk_is_a_finding_that_names_the_doubt(target, message, tmp_path):
    result = translated(target, tmp_path, meaning=True)
    assert result.risk > 0.8 and messages(result) == [message]
    ignored = translated(target, tmp_path, meaning=True, ignore=["meaning"])
    assert (ignored.risk, messages(ignored)) == (result.risk, [])


def test_an_engine_without_scores_says_so_and_keeps_the_translation(tmp_path):
    class Mute(ScriptedEngine):
        async def score(self, *_):
            return None

    result = translated(RIGHT, tmp_path, Mute, meaning=True)
    assert (result.target, result.risk) == (RIGHT, None)
    assert messages(result)[0].startswith("the meaning was not checked")


def bilingual(tmp_path):
    file = tmp_path / "job.jsonl"
    file.write_text(
        "".join(f'{{"source": "{SOURCE}", "target": "{t}"}}\n' for t in (RIGHT, OPPOSITE)), "utf-8"
    )
    return file


def test_a_report_of_checked_files_has_the_riskiest_first(tmp_path):
    with Translator(Judge().selection(), home=tmp_path) as translator:
        pair, rows = translator.check_document(bilingual(tmp_path), "en", "de", meaning=True)
    header, first, *_ = (
        report.render([report.Section("job", pair, rows)], ".csv").decode().splitlines()
    )
    assert header.endswith('"Risk, %"') and OPPOSITE in first
    assert first.endswith(f",{round(100 * rows[1].translation.risk)}")


@pytest.mark.model
def test_check_asks_a_real_model(tmp_path):
    arguments = ["--from", "en", "--to", "de", "--meaning", "--json", "--model", TEST_MODEL]
    risks = [
        row["risk"] for row in json_lines(termwise("check", bilingual(tmp_path), *arguments).stdout)
    ]
    assert len(set(risks)) == 2 and all(0 < risk <= 1 for risk in risks)
