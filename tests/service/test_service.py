"""`Translator` in process and `Client` over gRPC must do the same."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from support import EXAMPLES, ScriptedEngine, asked_text, eventually, tmx
from termwise import Client, EngineError, InputError, Item, NotFoundError, TermPair
from termwise.engines.base import Priority
from termwise.service.admission import Admission, Turn
from termwise.v1 import termwise_pb2 as pb
from termwise.v1.termwise_pb2_grpc import TermwiseStub

PUMPS = EXAMPLES / "pumps.tbx"
OPTIONS = pb.Options(source_language="en", target_language="de")


@pytest.fixture
def engine():
    return ScriptedEngine({"Close the valve.": "Ventil schließen.", "Open it.": "Öffnen."})


@pytest.fixture
def channel(listen):
    with grpc.insecure_channel(listen()) as channel:
        yield channel


def test_a_translation_with_a_termbase_file(api):
    result = api.translate("Close the valve.", "en", "de", termbases=[PUMPS])
    (term,) = result.terms
    assert (result.target, result.findings) == ("Ventil schließen.", ())
    assert (term.target, term.status, term.outcome) == ("Ventil", "preferred", "used")
    assert (term.source_spans, term.target_spans) == (((10, 15),), ((0, 6),))
    assert (result.origin.kind, result.origin.model) == ("model", "scripted")
    assert api.model().engine == "scripted"


def test_inline_terms_win_over_the_termbase(api):
    (term,) = api.look_up_terms("a valve", "en", "de", terms={"valve": "Hahn"}, termbases=PUMPS)
    assert term.target == "Hahn"


def test_many_segments_keep_their_order(api):
    texts = [f"{'x' * (n % 7)} text" for n in range(300)]
    results = api.translate_many(iter(texts), "en", "de", no_repair=True)
    assert [result.source for result in results] == texts


def test_an_edit_to_the_termbase_redoes_only_what_it_touches(api, write):
    def origins(target, **settings):
        path = write("t.csv", f"valve,{target}\n")
        texts = ["Close the valve.", "Open it."]
        results = api.translate_many(texts, "en", "de", termbases=[path], **settings)
        return [result.origin.kind for result in results]

    assert origins("Ventil") == ["model", "model"]
    assert origins("Ventil") == ["cache", "cache"]
    assert origins("Hahn") == ["model", "cache"]
    assert origins("Hahn", no_cache=True) == ["model", "model"]


def test_profiles_are_kept_apart(api, engine, write):
    path = write("a.csv", "valve,Ventil\n")
    api.save_profile("a", "en", "de", termbases=[path], formality="informal", style="Be brief.")
    api.save_profile("b", "EN", "German")
    path.unlink()
    assert [(p.name, p.target_language) for p in api.profiles()] == [("a", "de"), ("b", "de")]
    assert [t.target for t in api.translate("Close the valve.", profile="a").terms] == ["Ventil"]
    assert "Be brief." in engine.requests[-1].prompt.plain_text()
    assert not api.translate("Close the valve.", profile="b").terms
    assert api.translate("Close the valve.", "en", "de").origin.kind == "model"


def test_deleting_a_profile_deletes_its_texts(api, write, tmp_path):
    api.save_profile("a", "en", "de", termbases=[write("a.csv", "valve,Ventil\n")])
    api.translate("Close the valve.", profile="a")
    api.delete_profile("a")
    stored = [path for path in (tmp_path / "home").rglob("*") if path.is_file()]
    assert stored and not any(b"Ventil" in path.read_bytes() for path in stored)
    with pytest.raises(NotFoundError, match="unknown profile 'a'"):
        api.translate("Open it.", profile="a")


def test_bad_requests_name_the_cause(api, write):
    with pytest.raises(InputError, match="unknown language 'xx-nonsense'"):
        api.translate("a", "en", "xx-nonsense")
    with pytest.raises(InputError, match=r"bad\.tbx, line 1: malformed XML"):
        api.translate("a", "en", "de", termbases=[write("bad.tbx", "<martif><")])
    with pytest.raises(InputError, match=r"absent\.tbx: no such file"):
        api.translate("a", "en", "de", termbases=["absent.tbx"])
    with pytest.raises(InputError, match="the limit is 20,000"):
        api.translate("a" * 20_001, "en", "de")
    with pytest.raises(InputError, match="needs a source and a target"):
        list(api.translate_many([Item("a", [TermPair("a", "")])], "en", "de"))
    with pytest.raises(InputError, match="unknown formality"):
        api.translate("a", "en", "de", formality="rude")
    with pytest.raises(TypeError, match="termbase"):
        api.translate("a", "en", "de", termbase=[PUMPS])


def test_an_engine_failure_is_an_engine_error(api, engine):
    def fail(_):
        raise EngineError("the engine stopped")

    engine.answers = fail
    with pytest.raises(EngineError, match="the engine stopped"):
        api.translate("Open it.", "en", "de")


def test_the_servers_own_files_serve_only_requests_without_a_profile(translator):
    translator.save_profile("other", "en", "de")
    translator.serve_by_default("en", "de", termbases=[PUMPS])
    assert translator.look_up_terms("a valve")[0].target == "Ventil"
    assert not translator.look_up_terms("a valve", profile="other")


def test_a_known_file_is_not_uploaded_again(translator, listen, monkeypatch):
    store, names = translator.service._runtime.store, []
    new_file = store.files.new
    monkeypatch.setattr(store.files, "new", lambda *own: names.append(own[0]) or new_file(*own))
    address = listen()
    for _ in range(2):
        with Client(address) as client:
            assert (
                client.look_up_terms("a valve", "en", "de", termbases=[PUMPS])[0].target == "Ventil"
            )
    assert names == [str(PUMPS)]


@pytest.mark.parametrize("sha256", ["", str(PUMPS), "../store.sqlite3"])
def test_the_server_opens_no_path_that_a_client_names(channel, sha256):
    request = pb.TranslateRequest(options=OPTIONS)
    request.options.files.termbases.add(sha256=sha256, name=str(PUMPS))
    with pytest.raises(grpc.RpcError) as failure:
        TermwiseStub(channel).LookUpTerms(request)
    assert failure.value.code() == grpc.StatusCode.NOT_FOUND


@pytest.mark.parametrize("is_stream", [False, True])
def test_cancellation_reaches_the_engine(channel, engine, is_stream):
    engine.gate = threading.Event()
    stub = TermwiseStub(channel)
    request = pb.TranslateRequest(options=OPTIONS, item=pb.Item(text="Open it."))
    call = (
        stub.TranslateStream(iter([request] * 9)) if is_stream else stub.Translate.future(request)
    )
    assert eventually(lambda: engine.running)
    call.cancel()
    assert eventually(lambda: not engine.running)


@pytest.mark.parametrize("is_stream", [False, True])
def test_work_that_timed_out_finishes_into_the_cache(translator, channel, engine, is_stream):
    translator.look_up_terms("", "en", "de")
    engine.gate = threading.Event()
    stub = TermwiseStub(channel)
    request = pb.TranslateRequest(options=OPTIONS, item=pb.Item(text="Open it."))
    with pytest.raises(grpc.RpcError) as failure:
        list(stub.TranslateStream(iter([request]), 1)) if is_stream else stub.Translate(request, 1)
    assert failure.value.code() == grpc.StatusCode.DEADLINE_EXCEEDED
    assert not eventually(lambda: not engine.running, seconds=1)
    engine.gate.set()
    assert eventually(lambda: not engine.running)
    assert stub.Translate(request).origin.kind == "cache" and len(engine.requests) == 1


def test_a_request_joins_its_prefetch_and_lends_it_its_priority(api, engine):
    engine.gate = threading.Event()
    texts = [*(f"Page {letter}" for letter in "abcdef"), "Open it."]
    api.prefetch(texts, "en", "de")
    assert eventually(lambda: engine.running == 3)
    with ThreadPoolExecutor() as pool:
        running, waiting = (pool.submit(api.translate, t, "en", "de") for t in texts[::6])
        assert eventually(lambda: engine.running == 4 and engine.reprioritised)
        engine.gate.set()
        assert (running.result().target, waiting.result().target) == ("a egaP", "Öffnen.")
    assert engine.reprioritised == [("Page a", Priority.INTERACTIVE)]
    assert eventually(lambda: len(engine.requests) == 7 and not engine.running)
    assert api.translate("Page f", "en", "de").origin.kind == "cache"
    assert sorted(asked_text(r.prompt) for r in engine.requests) == sorted(texts)


def test_a_memory_named_as_a_draft_is_an_example_but_never_reused(api, engine, write):
    memory = write("m.tmx", tmx(("Open it.", "Aufmachen.")))
    assert api.translate("Open it.", "en", "de", drafts=[memory]).target == "Öffnen."
    assert "Aufmachen." in engine.requests[0].prompt.plain_text()
    assert api.translate("Open it.", "en", "de", memories=[memory]).target == "Aufmachen."


def test_reflection(channel):
    assert "termwise.v1.Termwise" in ProtoReflectionDescriptorDatabase(channel).get_services()


def test_an_interactive_request_overtakes_a_document(translator, engine):
    engine.gate = threading.Event()
    texts = [f"Page {letter}" for letter in "abcdefgh"]
    document = threading.Thread(target=lambda: list(translator.translate_many(texts, "en", "de")))
    document.start()
    assert eventually(lambda: engine.running == 3)
    urgent = threading.Thread(target=translator.translate, args=("Open it.", "en", "de"))
    urgent.start()
    assert eventually(lambda: engine.running == 4)
    assert asked_text(engine.requests[3].prompt) == "Open it."
    engine.gate.set()
    document.join()
    urgent.join()


async def test_the_queue_admits_by_priority_and_survives_cancellation():
    engine, order = ScriptedEngine(), []
    engine.slots = 1
    admission = Admission(engine.selection().start)

    async def wait(priority):
        async with admission.enter(Turn(priority)):
            order.append(priority)

    async with admission.enter(Turn(Priority.DOCUMENT)):
        tasks = [asyncio.create_task(wait(p)) for p in (*reversed(Priority), Priority.INTERACTIVE)]
        await asyncio.sleep(0)
        tasks.pop().cancel()
    await asyncio.gather(*tasks)
    assert order == list(Priority)
