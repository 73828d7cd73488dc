"""64 clients with mixed requests. No answer may be lost, swapped or another profile's.

python benchmarks/load.py --requests 20000              # with an engine that answers at once
python benchmarks/load.py --seconds 3600 --pause 15
python benchmarks/load.py --seconds 600 --model smollm2-135m
"""

import argparse
import itertools
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil

from overhead import ECHO
from serving import megabytes, served
from termwise import Client
from termwise.base.errors import OverloadError
from termwise.formats.source import SourceFile

CLIENTS = 64
# Words that no model would come up with by itself.
TERMS = {"a": "zorbex", "b": "quilmo", "c": "vantrup", "d": "plindor"}


class Caller:
    """Each text has its own number, and each profile its own word for "casa"."""

    def __init__(self, server, profile: str) -> None:
        self.client, self.profile = Client(server.address), profile
        self.http = httpx.Client(base_url=server.url, trust_env=False, timeout=300)

    def one(self, texts):
        return [self.client.translate(texts[0], profile=self.profile).target]

    def stream(self, texts):
        return [result.target for result in self.client.translate_many(texts, profile=self.profile)]

    def prefetched(self, texts):
        self.client.prefetch(texts, profile=self.profile)
        return self.one(texts)

    def confirmed(self, texts):
        """Another sentence, or the memory would answer every later request without the model."""
        number = texts[0].split()[2]
        source, own = f"Vendo {number} pisos.", f"{number} for sale, each a {TERMS[self.profile]}."
        self.client.confirm(source, own, profile=self.profile)
        assert self.one([source]) == [own]
        return [own]

    def document(self, texts):
        file = SourceFile.of("\n".join(texts).encode(), "a.txt")
        return self.client.translate_document(file, profile=self.profile).data.decode().split("\n")

    def reviewed(self, texts):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "a.txt")).write_text("\n".join(texts))
            job = self.client.start_job(path, profile=self.profile)
        while self.client.job(job.id).state == "running":
            time.sleep(0.2)
        first = self.client.segments(job.id)[0]
        self.client.edit_segment(job.id, first, f"Yes, {first.target}")
        lines = self.client.job_file(job.id).decode().split("\n")
        self.client.remove_job(job.id)
        assert lines[0].startswith("Yes, ")
        return lines

    def short_lived(self, texts):
        """A profile with files of its own."""
        name = texts[0].split()[2]
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "a.csv")).write_text(f"casa,{TERMS[self.profile]}\nx{name},y\n")
            self.client.save_profile(name, "es", "en", termbases=path)
        self.client.confirm("Uno.", "One.", profile=name)
        target = self.client.translate(texts[0], profile=name).target
        self.client.delete_profile(name)
        return [target]

    def _json(self, response):
        if response.status_code == 429:
            raise OverloadError
        return response.raise_for_status().json()

    def deepl(self, texts):
        asked = {"text": texts, "source_lang": "ES", "target_lang": "EN", "auth_key": self.profile}
        return [
            t["text"]
            for t in self._json(self.http.post("/v2/translate", json=asked))["translations"]
        ]

    def libre(self, texts):
        asked = {"q": texts[0], "source": "es", "target": "en", "api_key": f"@{self.profile}"}
        return [self._json(self.http.post("/translate", data=asked))["translatedText"]]

    def opus(self, texts):
        asked = {
            "input": texts[0],
            "srcLangCode": "es",
            "trgLangCode": "en",
            "modelTag": self.profile,
        }
        return [
            self._json(self.http.get("/MTRestService/TranslateJson", params=asked))["translation"]
        ]


KINDS = {
    "one": 1,
    "stream": 3,
    "prefetched": 1,
    "confirmed": 1,
    "document": 3,
    "reviewed": 3,
    "short_lived": 1,
    "deepl": 2,
    "libre": 1,
    "opus": 1,
}


def verdict(number: int, answer: str, profile: str, owners: dict[int, str]) -> str:
    """A small model drops and garbles numbers, and copies them from its profile's examples."""
    numbers = {int(word) for word in "".join(c if c.isdigit() else " " for c in answer).split()}
    profiles = {owners[n] for n in numbers - {number} if n in owners}
    profiles |= {own for own, word in TERMS.items() if own != profile and word in answer.lower()}
    if profiles:
        print(f"{profile} asked about {number} and got: {answer}", flush=True)
    if profiles - {profile}:
        return "ANOTHER PROFILE'S"
    if profiles:
        return "with another number of its profile"
    return "right" if number in numbers else "without its number"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=sys.maxsize)
    parser.add_argument("--seconds", type=float, default=3600)
    parser.add_argument("--pause", type=float, default=0, help="a client's mean, in seconds")
    parser.add_argument("--model")
    asked = parser.parse_args()
    program = {} if asked.model else {"program": ECHO}
    with (
        served("--model", asked.model or "echo", **program) as server,
        tempfile.TemporaryDirectory() as folder,
    ):
        for profile, word in TERMS.items():
            (path := Path(folder, "terms.csv")).write_text(f"casa,{word}\n")
            server.client.save_profile(profile, "es", "en", termbases=path)
        # Far apart, so that a garbled number is not another request's.
        numbers = iter(random.Random(0).sample(range(10**7, 10**8), 200_000))
        requests, owners = itertools.count(), {}
        end, sizes = time.monotonic() + asked.seconds, []

        def run(seed: int) -> Counter[str]:
            chance, counts = random.Random(seed), Counter()
            caller = Caller(server, list(TERMS)[seed % len(TERMS)])
            while (request := next(requests)) < asked.requests and time.monotonic() < end:
                kind = chance.choice(list(KINDS))
                own = list(itertools.islice(numbers, KINDS[kind]))
                owners.update(dict.fromkeys(own, caller.profile))
                try:
                    answers = getattr(caller, kind)([f"La casa {n} es grande." for n in own])
                    counts.update(
                        verdict(*pair, caller.profile, owners)
                        for pair in zip(own, answers, strict=True)
                    )
                except OverloadError:
                    counts["refused"] += 1
                counts["requests"] += 1
                if request % 50 == 0:
                    descriptors = psutil.Process(server.process.pid).num_fds()
                    sizes.append((megabytes(server.process), descriptors))
                time.sleep(2 * chance.random() * asked.pause)
            return counts

        start = time.monotonic()
        with ThreadPoolExecutor(CLIENTS) as pool:
            total = sum(pool.map(run, range(CLIENTS)), Counter())
    print(f"{dict(total)} in {time.monotonic() - start:.0f} s")
    print(
        "the server's MB and descriptors after each quarter:",
        *(sizes[len(sizes) * n // 4 - 1] for n in (1, 2, 3, 4)),
    )


if __name__ == "__main__":
    main()
