from support import ROOT
from termwise.checks import review  # noqa: F401  (registers every check)
from termwise.checks.finding import CHECKS


def test_the_manual_lists_exactly_the_registered_checks():
    section = (ROOT / "docs/checks.md").read_text("utf-8").split("## Findings")[1]
    rows = [line for line in section.split("\n## ")[0].splitlines() if line.startswith("| `")]
    assert sorted(rows) == sorted(
        f"| `{check.id}` | {check.severity} | {check.description} |" for check in CHECKS.values()
    )
