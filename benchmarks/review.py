"""How quickly the review view opens, types and scrolls with 10,000 segments. Needs Chromium."""

import itertools
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from termwise import Client

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from jobs_support import echo_server

PARTS = "pump valve shaft seal housing bearing impeller cover gasket coupling".split()  # noqa: SIM905


def write_job(folder: Path) -> tuple[Path, Path]:
    sentence = "<p>Check the {} and the <b>{}</b>, and clean the {} behind the {} with care.</p>"
    page, terms = folder / "long.html", folder / "terms.csv"
    page.write_text("".join(sentence.format(*four) for four in itertools.product(PARTS, repeat=4)))
    terms.write_text("en,de\n" + "".join(f"{part},{part.title()}teil\n" for part in PARTS[:3]))
    return page, terms


def main(folder: Path) -> None:
    with echo_server(folder) as server, Client(server.address) as client, sync_playwright() as play:
        document, terms = write_job(folder)
        client.save_profile("a", "en", "de", termbases=terms)
        job = client.start_job(document, profile="a", no_repair=True)
        while client.job(job.id).state == "running":
            time.sleep(1)
        print(client.job(job.id))
        page = play.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(server.url)
        meter = page.context.new_cdp_session(page)
        meter.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            metrics = meter.send("Performance.getMetrics")["metrics"]
            return next(one["value"] for one in metrics if one["name"] == "TaskDuration")

        def measure(name: str, action, times: int) -> None:
            runs = []
            for _ in range(times):
                before, start = busy(), time.perf_counter()
                action()
                runs.append((time.perf_counter() - start, busy() - before))
                if name == "opening" and len(runs) < times:
                    page.goto(f"{server.url}/#status")
                    page.wait_for_selector(".badge")
            wall, own = (statistics.median(side) * 1000 for side in zip(*runs, strict=True))
            print(f"{name}: {wall:.0f} ms, of which the page's processor time is {own:.0f} ms")

        def open_it() -> None:
            page.goto(f"{server.url}/#review/{job.id}")
            page.wait_for_selector(".line .editor")

        def scroll() -> None:
            page.evaluate("""async () => {
                document.querySelector(".segments").scrollTop += 700;
                for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
            }""")

        measure("opening", open_it, 5)
        measure("a key", lambda: page.keyboard.press("a"), 30)
        measure("confirming and going on", lambda: page.keyboard.press("Enter"), 10)
        measure("scrolling by a window", scroll, 20)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
