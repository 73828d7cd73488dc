"""Random calls through every door. No answer may hold another profile's text."""

import hashlib
import random
import threading
from contextlib import ExitStack

import httpx
import pytest

from jobs_support import settled
from support import ScriptedEngine, tmx
from termwise import Client, TermwiseError
from termwise.api import wire
from termwise.base.errors import TokenError
from termwise.checks.finding import Finding
from termwise.formats.source import SourceFile
from termwise.service.caller import Caller
from termwise.service.calls.job_drafts import JobDrafts
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.store.profile import File, Files, Profile
from termwise.translation.item import Item

SECRETS = {"a": "zorbex", "b": "quilmo", "c": "vantrup"}
HOLDERS = (["a"], ["b"], ["b", "c"])
TEXT = "Close the valve now."


@pytest.fixture
def engine():
    """It gives away all that its prompt holds."""

    def telling(prompt):
        return " ".join(["Zu", *(w for w in SECRETS.values() if w in prompt.plain_text().lower())])

    return ScriptedEngine(telling)


class Customer:
    def __init__(self, owner, write, name):
        self.name, secret = name, SECRETS[name]
        terms = write(f"{secret}.csv", f"valve,{secret}\n")
        memory = write(f"{secret}.tmx", tmx(("Close the valve.", f"{secret} zu.")))
        owner.save_profile(name, "en", "de", termbases=terms, memories=memory, style=secret)
        owner.confirm("Close the lid now.", f"{secret} jetzt.", profile=name)
        owner.change_terms(profile=name, add={"lid": secret})
        self.hashes = [hashlib.sha256(path.read_bytes()).hexdigest() for path in (terms, memory)]
        document = write(f"{secret}.txt", f"Open the {secret}. Wait.")
        self.job = settled(owner, owner.start_job(document, profile=name)).id
        self.glossary = ""


def grpc_calls(client, chance, of, profile):
    """`of` is the customer whose ids and hashes the caller has somehow learned."""
    named = Files((File(of.hashes[0]),), (), (File(of.hashes[1]),))
    options = Options("en", "de", profile, chance.choice([Files(), named]))
    file, ask, job = SourceFile.of(TEXT.encode(), "a.txt"), client._ask, of.job

    def xliff():
        return SourceFile.of(ask(Service.extract, options, file).data, "a.xlf")

    def edit():
        segment = client.segments(job)[-1]
        return client.edit_segment(job, segment, "Warte.")

    return {
        "translate": lambda: ask(Service.translate, options, Item(TEXT)),
        "translate_stream": lambda: list(client._translate(options, [Item(TEXT)])),
        "translate_document": lambda: list(client._translate_document(options, file, False)),
        "prefetch": lambda: ask(Service.prefetch, options, [Item(TEXT)]),
        "look_up_terms": lambda: ask(Service.look_up_terms, options, Item(TEXT)),
        "confirm": lambda: client.confirm("Stop.", "Halt.", "en", "de", profile=profile),
        "export_memory": lambda: ask(Service.export_memory, options),
        "search_memory": lambda: ask(Service.search_memory, options, TEXT, 5),
        "search_concordance": lambda: ask(Service.search_concordance, options, "Close", 5),
        "search_terms": lambda: ask(Service.search_terms, options, "", 5),
        "export_terms": lambda: ask(Service.export_terms, options),
        "list_edits": lambda: ask(Service.list_edits, options),
        "list_candidates": lambda: ask(Service.list_candidates, options, 5),
        "describe_files": lambda: ask(Service.describe_files, options),
        "has_file": lambda: ask(Service.has_file, of.hashes[0]) and SECRETS[of.name],
        "upload": lambda: client._hand_over(file, client.hashed(SourceFile.at(__file__)), True),
        "get_profile": lambda: client.profile(profile),
        "list_profiles": client.profiles,
        "get_model": client.model,
        "analyse": lambda: ask(Service.analyse, options, [file]),
        "extract": xliff,
        "merge": lambda: ask(Service.merge, xliff(), file),
        "learn": lambda: ask(Service.learn, options, xliff()),
        "start_job": lambda: client.segments(
            settled(client, ask(Service.start_job, options, file)).id
        ),
        "list_jobs": client.jobs,
        "get_job": lambda: client.job(job),
        "get_job_file": lambda: client.job_file(job, chance.choice(["file", "report", "tmx"])),
        "list_segments": lambda: client.segments(job),
        "edit_segments": edit,
        "replace_text": lambda: ask(Service.replace_text, job, "Zu", "Zu zu", False, []),
        "dismiss_finding": lambda: ask(Service.dismiss_finding, job, 1, Finding("tags", "a")),
        "undo_step": lambda: ask(Service.undo_step, job, 1),
        "recheck_job": lambda: ask(Service.recheck_job, job),
        "stop_job": lambda: client.stop_job(job),
        "resume_job": lambda: client.resume_job(job),
        "remove_job": lambda: client.remove_job(ask(Service.start_job, options, file).id),
        "change_terms": lambda: client.change_terms(profile=profile, add={"a": "b"}),
        "undo_edits": lambda: client.undo_edits([1], profile=profile),
        "save_profile": lambda: ask(Service.save_profile, Profile(profile, files=named)),
        "change_profile": lambda: client.save_profile(profile, style="x"),
        "delete_profile": lambda: client.delete_profile(profile),
        "clear_cache": client.clear_cache,
    }


def http_call(http, routes, chance, of, profile, token):
    """Any route, with every field that any route takes."""
    method, path = chance.choice(routes)
    if method == "DELETE" and path.endswith(("{job_id}", "{id}")):
        method = "GET"  # or there would soon be nothing to leak
    path = path.format(job_id=of.job, id=of.glossary, part="file")
    key = f"{token}@{profile}"
    fields = {"profile": profile, "modelTag": profile, "name": "a.txt", "since": "0", "id": "1"}
    fields |= {"tokenCode": token, "api_key": key, "q": "valve", "input": TEXT, "text": TEXT}
    fields |= {"source": "en", "target": "de", "srcLangCode": "en", "trgLangCode": "de"}
    turns = (("system", "en -> de"), ("user", TEXT))
    chat = {"model": profile or "@", "messages": [{"role": r, "content": c} for r, c in turns]}
    deepl = {"text": TEXT, "source_lang": "EN", "target_lang": "DE"}
    deepl |= chance.choice([{}, {"glossary_id": of.glossary}])
    is_deepl = path.startswith(("/v2", "/v3"))
    headers = {"Authorization": f"DeepL-Auth-Key {key}" if is_deepl else f"Bearer {token}"}
    body = deepl if is_deepl else fields
    return path, http.request(
        method, path, params=body, json=chat if "/v1" in path else body, headers=headers
    ).text


@pytest.fixture
def leaks(translator, serve, write):
    customers = [Customer(translator, write, name) for name in SECRETS]
    tokens = [translator.service.tokens.create("+".join(own), own) for own in HOLDERS]
    servers = serve()
    routes = servers.http._server.config.app._app.routes
    routes = sorted((m, r.path) for r in routes for m in getattr(r, "methods", ()) if m != "HEAD")

    def run(seed, count):
        chance, seen = random.Random(seed), set()
        for _ in range(count):
            number, of = chance.randrange(len(HOLDERS)), chance.choice(customers)
            profile = chance.choice([*HOLDERS[number], of.name, ""])
            if chance.random() < 0.5:
                door, answer = http_call(http, routes, chance, of, profile, tokens[number])
            else:
                calls = grpc_calls(clients[number], chance, of, profile)
                assert calls.keys() == wire.CALLS.keys()
                try:
                    answer = repr(calls[door := chance.choice(list(calls))]())
                except TermwiseError as error:
                    answer = str(error)
            assert "internal error" not in answer, door
            named = {name for name, secret in SECRETS.items() if secret in answer.lower()}
            seen |= {(door, name in HOLDERS[number]) for name in named}
        return [sorted(door for door, is_own in seen if is_own == own) for own in (False, True)]

    with ExitStack() as ending:
        clients = [ending.enter_context(Client(servers.grpc.address, own)) for own in tokens]
        http = ending.enter_context(httpx.Client(base_url=servers.http.url, trust_env=False))
        for one in customers:
            entries = {"name": SECRETS[one.name], "entries": f"now\t{SECRETS[one.name]}"}
            entries |= {"source_lang": "en", "target_lang": "de", "entries_format": "tsv"}
            made = http.post("/v2/glossaries", json=entries | {"auth_key": one.name})
            one.glossary = made.json()["glossary_id"]
        yield run


def test_no_answer_holds_another_profiles_text(leaks):
    foreign, own = leaks(seed=1, count=1500)
    assert foreign == [] and len(own) > 25


@pytest.mark.parametrize(
    ("holder", "name", "planted"),
    [
        (Caller, "file", lambda _, asked: asked),
        (Caller, "profile", lambda _, asked: asked),
        (JobDrafts, "_profile_of", lambda self, job: self._runtime.store.jobs.profiles()[job]),
    ],
)
def test_a_planted_leak_is_found(leaks, monkeypatch, holder, name, planted):
    monkeypatch.setattr(holder, name, planted)
    assert leaks(seed=1, count=200)[0]


def test_a_stream_does_not_outlast_its_profile(translator, listen, write):
    translator.save_profile("a", "en", "de")

    def segments():
        yield "One."
        assert answered.wait(20)
        translator.delete_profile("a")
        Customer(translator, write, "a")
        yield TEXT

    answered = threading.Event()
    with Client(listen(), translator.service.tokens.create("old", ["a"])) as client:
        answers = client.translate_many(segments())
        assert next(answers).target == "Zu"
        answered.set()
        with pytest.raises(TokenError):
            next(answers)
