"""DeepL's and LibreTranslate's real clients, and OPUS-CAT's calls as its clients make them."""

import re
import threading
from dataclasses import replace
from urllib.error import HTTPError
from urllib.parse import quote_plus

import deepl
import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from libretranslatepy import LibreTranslateAPI

from support import EXAMPLES, ScriptedEngine, eventually, tmx
from termwise.api.http import trados_tags
from termwise.engines.base import Priority
from termwise.engines.models.catalogue import Model

SPANISH = "La válvula está cerrada y la bomba no funciona desde ayer."


@pytest.fixture
def engine():
    return ScriptedEngine(
        {
            "Close the valve.": "Ventil schließen.",
            "Open it.": "Öffnen.",
            "Close the <g1>valve</g1> if p < 3 & <x2/> is on.": (
                "<g1>Ventil</g1> schließen, wenn p < 3 & <x2/> an ist."
            ),
            SPANISH: "Das Ventil ist geschlossen, und die Pumpe steht seit gestern still.",
        }
    )


@pytest.fixture
def acme(translator):
    translator.save_profile("acme", "en", "de", termbases=[EXAMPLES / "pumps.tbx"])


def hinted(engine):
    return re.findall(r'means "(\w+)"', engine.requests[0].prompt.question)


def test_deepl_translates_paragraphs_and_detects_the_language(url):
    client = deepl.DeepLClient("anything", server_url=url)
    texts = ["Close the valve. Open it.\n\nOpen it.", "42"]
    results = client.translate_text(texts, source_lang="EN", target_lang="DE")
    assert [r.text for r in results] == ["Ventil schließen. Öffnen.\n\nÖffnen.", "42"]
    assert client.translate_text(SPANISH, target_lang="DE").detected_source_lang == "ES"
    assert client.translate_text(SPANISH, target_lang="ES-419").text == SPANISH
    assert not client.get_usage().character.limit_reached
    assert "EN-GB" in [language.code for language in client.get_target_languages()]
    assert "EN-GB" not in [language.code for language in client.get_source_languages()]
    assert ("en", "de") in [(p.source_lang, p.target_lang) for p in client.get_glossary_languages()]


def test_a_batch_waits_behind_single_segments(url, engine):
    client = deepl.DeepLClient("anything", server_url=url)
    for texts in (["Open it."], ["Close the valve."] * 200):
        client.translate_text(texts, source_lang="EN", target_lang="DE")
    assert [r.priority for r in engine.requests] == [Priority.INTERACTIVE, Priority.DOCUMENT]


@pytest.mark.parametrize(
    ("handling", "text", "expected"),
    [
        (
            "xml",
            'Close the <b>valve</b> if p &lt; 3 &amp; <x id="9">it</x> is on.',
            '<b>Ventil</b> schließen, wenn p &lt; 3 &amp; <x id="9">it</x> an ist.',
        ),
        (
            "html",
            "<p>Open it.</p><p title='Open it.'>7</p>",
            "<p>Öffnen.</p><p title='Öffnen.'>7</p>",
        ),
    ],
)
def test_deepl_tags(url, handling, text, expected):
    client = deepl.DeepLClient("anything", server_url=url)
    asked = {"source_lang": "EN", "target_lang": "DE", "ignore_tags": ["x"]}
    assert client.translate_text(text, tag_handling=handling, **asked).text == expected


def test_deepl_glossaries_v2(url, engine, acme):
    client, other = (deepl.DeepLClient(key, server_url=url) for key in ("@acme", "@"))
    glossary = client.create_glossary("g", "EN", "DE", {"valve": "Hahn"})
    from_csv = client.create_glossary_from_csv("c", "EN", "DE", '"a, b",c\r\nd,e')
    assert client.get_glossary_entries(from_csv) == {"a, b": "c", "d": "e"}
    assert [(g.name, g.entry_count) for g in client.list_glossaries()] == [("g", 1), ("c", 2)]
    client.translate_text("Close the valve.", "EN", "DE", glossary=glossary.glossary_id)
    assert hinted(engine) == ["Hahn"] and other.list_glossaries() == []
    with pytest.raises(deepl.DeepLException, match="no such glossary"):
        other.delete_glossary(glossary)
    client.delete_glossary(glossary)
    assert len(client.list_glossaries()) == 1


def test_deepl_glossaries_v3(url, engine):
    client, entries = (
        deepl.DeepLClient("x", server_url=url),
        deepl.api_data.MultilingualGlossaryDictionaryEntries,
    )
    glossary = client.create_multilingual_glossary("g", [entries("EN", "DE", {"pump": "Pumpe"})])
    client.update_multilingual_glossary_dictionary(glossary, entries("EN", "DE", {"valve": "Hahn"}))
    client.replace_multilingual_glossary_dictionary(glossary, entries("EN", "FR", {"a": "b"}))
    client.update_multilingual_glossary_name(glossary, "new")
    read = client.get_multilingual_glossary_dictionary_entries(glossary, "EN", "DE")
    assert read.entries == {"pump": "Pumpe", "valve": "Hahn"}
    client.translate_text("Close the valve.", source_lang="EN", target_lang="DE", glossary=glossary)
    assert hinted(engine) == ["Hahn"]
    client.delete_multilingual_glossary_dictionary(glossary, source_lang="EN", target_lang="FR")
    (listed,) = client.list_multilingual_glossaries()
    assert (listed.name, len(listed.dictionaries)) == ("new", 1)
    client.delete_multilingual_glossary(glossary)
    assert client.list_multilingual_glossaries() == []


def test_several_glossaries_count_in_their_order(url, engine):
    client = deepl.DeepLClient("x", server_url=url)
    listed = [{"valve": "Hahn"}, {"valve": "Klappe", "pump": "Pumpe"}]
    ids = [client.create_glossary("g", "EN", "DE", entries) for entries in listed]
    gathered = deepl.TranslationCustomizations(glossary_ids=ids[::-1])
    for asked, first in (({"glossary_ids": ids}, "Hahn"), ({"customizations": gathered}, "Klappe")):
        engine.requests.clear()
        client.translate_text("The valve of the pump.", "EN", "DE", **asked)
        assert hinted(engine) == [first, "Pumpe"]


@pytest.mark.parametrize(
    "option",
    [
        {"style_id": "1"},
        {"translation_memory_id": "1"},
        {"customizations": {"style_rule_id": "1"}},
        {"split_sentences": "nonewlines"},
        {"tag_handling": "xml", "splitting_tags": ["p"]},
    ],
)
def test_an_option_that_would_be_neglected_is_refused(http, option):
    asked = {"text": "Open\nit.", "source_lang": "EN", "target_lang": "DE"}
    assert "cannot follow" in http.post("/v2/translate", json=asked | option).json()["message"]
    harmless = {"model_type": "quality_optimized", "split_sentences": "1", "style_id": ""}
    assert http.post("/v2/translate", json=asked | harmless).is_success


@pytest.mark.parametrize("key", ["acem", "acme@", "Acme"])
def test_a_key_that_names_no_profile_is_refused(url, http, engine, acme, key):
    with pytest.raises(deepl.AuthorizationException, match="use @acme, or @"):
        deepl.DeepLClient(key, server_url=url).translate_text("Open it.", "EN", "DE")
    with pytest.raises(HTTPError, match="403"):
        LibreTranslateAPI(url, key).translate("Open it.", "en", "de")
    assert not engine.requests
    for good in ("acme", "@", None):
        assert LibreTranslateAPI(url, good).translate("Open it.", "en", "de") == "Öffnen."


def test_a_failed_sentence_is_an_error_and_not_its_source(url, engine):
    engine.answers = lambda prompt: "" if "Wait" in prompt.question else "Öffnen."
    with pytest.raises(deepl.DeepLException, match="could not be translated"):
        deepl.DeepLClient("x", server_url=url).translate_text("Open it. Wait.", "EN", "DE")
    with pytest.raises(HTTPError, match="400"):
        LibreTranslateAPI(url).translate("Open it. Wait.", "en", "de")


def test_the_lists_of_languages_are_the_running_models(translator, url):
    host = translator.service._runtime.model
    host.selected = replace(host.selected, model=Model("small", languages=("de", "pt")))
    client = deepl.DeepLClient("x", server_url=url)
    assert [one.code for one in client.get_target_languages()] == ["DE", "PT", "PT-BR", "PT-PT"]
    assert [one["code"] for one in LibreTranslateAPI(url).languages()] == ["de", "pt", "pt-BR"]


def test_libreoffices_form(http, engine, acme):
    form = {"auth_key": "@acme", "target_lang": "DE", "text": "<p>Close the valve.</p>"}
    (result,) = http.post("/v2/translate?tag_handling=html", data=form).json()["translations"]
    assert result["text"] == "<p>Ventil schließen.</p>" and hinted(engine) == ["Ventil"]


def test_libretranslate(url, http, engine, acme):
    client = LibreTranslateAPI(url, "@acme")
    assert client.translate("Close the valve.", "en", "de") == "Ventil schließen."
    assert hinted(engine) == ["Ventil"]
    assert client.detect(SPANISH)[0]["language"] == "es"
    assert "de" in next(one for one in client.languages() if one["code"] == "en")["targets"]
    with pytest.raises(HTTPError, match="400"):
        LibreTranslateAPI(url, "@nobody").translate("a", "en", "de")
    reply = http.post("/translate", json={"q": [SPANISH], "source": "auto", "target": "de"}).json()
    assert reply["translatedText"][0].startswith("Das Ventil")
    assert reply["detectedLanguage"][0]["language"] == "es"
    parts = {
        name: (None, text)
        for name, text in {"q": "Open it.", "source": "en", "target": "de"}.items()
    }
    assert http.post("/translate", files=parts).json()["translatedText"] == "Öffnen."


@pytest.mark.parametrize(
    ("path", "body", "status", "field", "cause"),
    [
        ("/v2/translate", b'{"text": ["a"]}', 400, "message", "target_lang is missing"),
        ("/v2/translate", b'{"text": [1], "target_lang": "DE"}', 400, "message", "must be text"),
        ("/v2/translate", b'{"text": "\\ud800"}', 400, "message", "not valid JSON"),
        ("/translate", b'{"q": "a", "target": "qq"}', 400, "error", "unknown language"),
        ("/translate", b"[" * 100_000, 400, "error", "not valid JSON"),
        ("/MTRestService/TranslatePost?modelTag=nobody", b"", 404, "Message", "unknown profile"),
    ],
    ids=range(6),
)
def test_errors_have_the_dialects_shape(http, path, body, status, field, cause):
    answer = http.post(path, content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == status and cause in answer.json()[field]


def test_trados(http, engine, acme):
    def call(name, method="GET", body=None, **query):
        query = {"tokenCode": "0", "srcLangCode": "en", "trgLangCode": "de", **query}
        headers = {"Content-Type": "application/json"}
        return http.request(
            method, f"/MtRestService/{name}", params=query, json=body, headers=headers
        )

    text = "Close the  TAGPAIRSTART valve TAGPAIREND  if p < 3 &  PLACEHOLDER  is on."
    assert "en-de" in call("ListSupportedLanguagePairs").json()
    assert call("GetLanguagePairModelTags").json() == ["acme"]
    assert call("GetLanguagePairModelTags", trgLangCode="fr").json() == []
    assert "term pairs" in call("CheckModelStatus", modelTag="acme").json()
    engine.gate = threading.Event()
    assert call("PreOrderBatch", "POST", [text], modelTag="acme").status_code == 200
    assert eventually(lambda: engine.running)
    engine.gate.set()
    assert call("TranslateJson", input=text, modelTag="acme").json()["translation"] == (
        "TAGPAIRSTART Ventil TAGPAIREND schließen, wenn p < 3 & PLACEHOLDER an ist."
    )
    assert len(engine.requests) == 1 and hinted(engine) == ["Ventil"]


def opus(http, text, source="en", target="de", profile=""):
    query = {"input": text, "srcLangCode": source, "trgLangCode": target, "modelTag": profile}
    return http.get("/MtRestService/TranslateJson", params=query)


def test_the_profiles_finer_tag_holds(translator, http, engine, write):
    memory = tmx(("Stop.", "停止運轉。")).replace('"de"', '"zh-TW"')
    translator.save_profile("tw", "en-GB", "zh-TW", memories=write("m.tmx", memory))
    assert opus(http, "Stop.", "eng", "zh", "tw").json()["translation"] == "停止運轉。"
    asked = {"q": "Stop.", "source": "en", "target": "zh", "api_key": "tw"}
    assert http.post("/translate", json=asked).json()["translatedText"] == "停止運轉。"
    translator.save_profile("tw", remove_files="m.tmx")
    opus(http, "Stop.", "en", "zho-CN", "tw")
    assert "Chinese (China)" in engine.requests[0].prompt.question


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("scr-ME", "Serbian (Latin, Montenegro)"),
        ("scc", "Serbian (Cyrillic)"),
        ("azf", "Azerbaijani (Cyrillic)"),
        ("nnb", "Norwegian Bokmål"),
        ("fre-02", "French:"),
        ("spa-EM", "Spanish (Latin America)"),
    ],
)
def test_memoqs_codes(http, engine, code, name):
    opus(http, "Open it.", "eng", code)
    assert f"sentence to {name}" in engine.requests[0].prompt.question


def test_trados_never_puts_a_tag_on_anothers_words(http, engine):
    text = "Use  TAGPAIRSTART Save TAGPAIREND  in  TAGPAIRSTART File TAGPAIREND  now."
    swapped, kept = (
        "In <g2>Datei</g2> <g1>Sichern</g1> nutzen.",
        "<g1>Sichern</g1> in <g2>Datei</g2>.",
    )
    engine.answers = lambda prompt: kept if "order" in prompt.plain_text() else swapped
    words = "TAGPAIRSTART Sichern TAGPAIREND in TAGPAIRSTART Datei TAGPAIREND."
    assert opus(http, text).json()["translation"] == words
    engine.answers = lambda _: swapped
    reply = opus(http, text.replace("now", "then")).json()
    enclosed = re.findall("TAGPAIRSTART (.*?) ?TAGPAIREND", reply["translation"])
    assert enclosed in (["", "Datei"], ["Sichern", ""]) and reply["findings"][0]["id"] == "tags"
    engine.answers = lambda _: "In <x2/> nun <x1/> nutzen."
    assert "reorders" in opus(http, "Use  PLACEHOLDER  in  PLACEHOLDER  now.").json()["Message"]


def test_memoq_gets_the_default_profile(translator, http, engine, acme):
    translator.serve_by_default("", "", profile="acme")
    query = f'input={quote_plus("Close the valve.")}&srcLangCode=eng-GB&trgLangCode=ger&modelTag=""'
    reply = http.get(f"/MtRestService/TranslateJson?tokenCode=0&{query}").json()
    assert reply["translation"] == reply["Translation"] == "Ventil schließen."
    assert hinted(engine) == ["Ventil"]


@pytest.mark.parametrize(
    ("method", "call"),
    [("POST", "TranslatePost?tokenCode=0&modelTag="), ("GET", "TranslateJson?tokenCode=")],
)
def test_wordfast(http, method, call):
    query = "input=Open%20it.&srcLangCode=EN-US&trgLangCode=de"
    assert http.request(method, f"/MTRestService/{call}&{query}").json()["translation"] == "Öffnen."


def test_a_long_url(http):
    query = {"input": "٧ " * 5000, "srcLangCode": "ar", "trgLangCode": "de"}
    assert (
        len(http.get("/MTRestService/TranslateJson", params=query).json()["translation"]) == 10_000
    )


def test_work_that_an_http_client_gave_up_on_finishes_into_the_cache(translator, http, engine):
    engine.gate = threading.Event()
    with pytest.raises(httpx.ReadTimeout):
        http.post("/translate", data={"q": "Open it.", "source": "en", "target": "de"}, timeout=0.5)
    assert eventually(lambda: engine.running)
    engine.gate.set()
    assert eventually(lambda: not engine.running)
    assert translator.translate("Open it.", "en", "de").origin.kind == "cache"


@given(
    st.lists(
        st.sampled_from(["a", ".", " ", "é", *(f" {w} " for w in trados_tags._WORDS.values())])
    )
)
def test_trados_finds_every_tag_again(pieces):
    sent = "".join(pieces)
    found = re.compile(r"\b(PLACEHOLDER|TAGPAIRSTART|TAGPAIREND)\b").findall
    assert found(trados_tags.with_words(trados_tags.with_tags(sent))) == found(sent)


def test_each_dialect_with_the_real_model(real_server):
    client, text = deepl.DeepLClient("x", server_url=real_server.url), "La casa es grande."
    glossary = client.create_glossary("g", "ES", "EN", {"casa": "home"})
    assert "home" in client.translate_text(text, "ES", "EN-US", glossary=glossary).text
    assert "house" in LibreTranslateAPI(real_server.url).translate(text, "es", "en")
    query = {"input": text, "srcLangCode": "spa", "trgLangCode": "eng"}
    with httpx.Client(base_url=real_server.url, trust_env=False, timeout=60) as http:
        assert (
            "house" in http.get("/MtRestService/TranslateJson", params=query).json()["translation"]
        )
        metrics = http.get("/metrics").text
    assert float(re.search(r'termwise_tokens_total\{kind="answer"\} (\S+)', metrics)[1]) > 5
    assert 'termwise_segments_total{origin="model"}' in metrics and "casa" not in metrics
