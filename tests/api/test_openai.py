"""OpenAI's own client, with the prompts that the manual gives for memoQ."""

import httpx
import openai
import pytest

from support import ScriptedEngine


@pytest.fixture
def engine():
    return ScriptedEngine({"Close the <g1>valve</g1> now.": "<g1>阀门</g1>现在关闭。", "Wait.": ""})


def client(url):
    return openai.OpenAI(
        base_url=f"{url}/v1", api_key="any", http_client=httpx.Client(trust_env=False)
    )


def ask(url, system, text, model="@", **more):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": text}]
    answer = client(url).chat.completions.create(model=model, messages=messages, **more)
    return answer.choices[0].message.content


def test_a_model_is_a_profile(translator, url, engine, write):
    translator.save_profile("acme", "en", "zh-CN", termbases=write("t.csv", "valve,阀门\n"))
    assert [model.id for model in client(url).models.list()] == ["acme", "@"]
    text = 'Close the <inline_tag id="0">valve</inline_tag> now.'
    target = ask(url, "English -> Chinese (Simplified)", text, "acme", temperature=1)
    assert target == '<inline_tag id="0">阀门</inline_tag>现在关闭。'
    assert 'means "阀门"' in engine.requests[0].prompt.question


@pytest.mark.parametrize(
    ("system", "more", "cause"),
    [
        ("You are a translator.", {}, "must be two languages"),
        ("en -> de", {"model": "acem"}, "unknown profile"),
        ("en -> de", {"response_format": {"type": "json_object"}}, "batch"),
        ("en -> de", {}, "could not be translated"),
    ],
)
def test_what_is_not_one_translated_segment_is_an_error(url, system, more, cause):
    with pytest.raises(openai.APIStatusError, match=cause):
        ask(url, system, "Wait.", **more)


def test_with_the_real_model(real_server):
    assert "house" in ask(real_server.url, "Spanish -> English", "La casa es grande.")
