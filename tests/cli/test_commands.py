"""The command as users run it, with the real 135M model."""

import json
import os
import signal
import socket
import subprocess
import sys

import pytest

from support import EXAMPLES, TEST_MODEL, json_lines, serving, termwise
from termwise import Client, EngineError
from termwise.engines import selection

PUMPS = EXAMPLES / "pumps.tbx"
EN_ES = ("--from", "en", "--to", "es")
ES_EN = ("--from", "es", "--to", "en")
WATCHER = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[1] if event == "socket.connect" else arguments[0]
        host = host[0] if isinstance(host, tuple) else host
        with open(os.environ["CONNECTIONS"], "a") as log:
            print(host, file=log)
        if str(host) != "127.0.0.1" and not str(host).startswith("/"):
            raise OSError("refused by the test")

open(os.environ["CONNECTIONS"], "a").close()
sys.addaudithook(watch)
"""


@pytest.fixture
def server(real_server):
    return real_server.address


def test_help_imports_no_machinery():
    code = "import sys, termwise.cli.main; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"grpc", "lxml", "numpy", "asyncio", "langcodes"} & set(modules)
    assert "translate" in termwise("--help").stdout


def test_terms():
    done = termwise("terms", PUMPS, *EN_ES, "--json", "--match", "FlowGuard <b>gaskets</b>")
    assert [(p["source"], p["target"], p["status"]) for p in json_lines(done.stdout)] == [
        ("FlowGuard", "FlowGuard", "keep"),
        ("gasket", "junta", "preferred"),
        ("gasket", "empaquetadura", "admitted"),
    ]
    assert "manómetro" in termwise("terms", PUMPS, *EN_ES).stdout


@pytest.mark.model
def test_models_and_profiles():
    path = selection.pull(TEST_MODEL, None)[1]
    paths = {m["name"]: m["path"] for m in json_lines(termwise("models", "--json").stdout)}
    assert paths[TEST_MODEL] == str(path) and "hy-mt3-1.8b" in paths
    assert termwise("profiles", "save", "acme", *EN_ES, "-t", PUMPS).returncode == 0
    assert "pumps.tbx" in termwise("profiles").stdout
    assert termwise("profiles", "remove", "acme").returncode == 0
    assert termwise("profiles", "--json").stdout == ""


def test_text_is_the_same_in_process_and_through_a_server(server):
    asked = ("translate", "--text", "La válvula es nueva.", *ES_EN, "-t", PUMPS)
    here, there = termwise(*asked, "--model", TEST_MODEL), termwise(*asked, "--server", server)
    assert "valve" in here.stdout and here.stdout.count("\n") == 1
    assert (here.returncode, here.stdout) == (there.returncode, there.stdout)
    assert "is not known to handle Spanish" in here.stderr


def test_standard_input_keeps_its_layout(server):
    text = "  La casa es grande.\r\n\r\n42\r\nEl agua es fría."
    done = termwise("translate", "-", *ES_EN, "--server", server, stdin=text.encode())
    first, empty, number, last = done.stdout.split("\r\n")
    assert first.startswith("  ") and "house" in first and "water" in last
    assert (empty, number) == ("", "42")


def test_files_are_never_overwritten_unasked_and_a_bad_one_stops_no_other(server, write):
    line = {"id": 7, "source": "La <b>casa</b>.", "terms": [{"source": "casa", "target": "house"}]}
    good, bad = write("a.jsonl", json.dumps(line)), write("b.jsonl", "{}\n")
    asked = ("translate", *ES_EN, "--server", server)
    done = termwise(*asked, bad, good)
    (result,) = json_lines(good.with_name("a.en.jsonl").read_text("utf-8"))
    assert done.returncode == 2 and "b.jsonl, line 1" in done.stderr
    assert result.keys() == {*line, "target", "findings"} and "house</b>" in result["target"]
    assert "--force" in termwise(*asked, good).stderr
    assert termwise(*asked, good, "--force").returncode == 0
    assert "replace an input" in termwise(*asked, good, "-o", good, "--force").stderr
    assert json.loads(good.read_text("utf-8")) == line


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (("translate", "--text", "a", *EN_ES, "-t", "bad.tbx"), 2, "bad.tbx, line 1: malformed"),
        (("translate", "bad.tbx", *EN_ES), 2, "bad.tbx: unknown document format"),
        (("translate", "--text", "a", "--from", "en", "--to", "qq"), 2, "unknown language 'qq'"),
        (("translate", "--text", "a", *EN_ES, "--model", "absent.gguf"), 2, "absent.gguf"),
        (("translate", "--text", "a", *EN_ES, "-p", "nobody"), 2, "unknown profile"),
        (("translate", "--text", "a", *EN_ES, "--server", "127.0.0.1:{port}"), 3, "no answer"),
        (("translate", "--text", "a", *EN_ES, "--engine", "http://127.0.0.1:{port}"), 3, "reached"),
        (("translate", "--nonsense"), 2, "--nonsense"),
        (("serve", "--grpc", "nonsense"), 2, "HOST:PORT"),
    ],
)
def test_bad_input_gets_one_line(write, tmp_path, arguments, status, cause):
    write("bad.tbx", "<martif><")
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        port = unanswered.getsockname()[1]
        done = termwise(*(a.format(port=port) for a in arguments), cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert cause in done.stderr


def test_a_port_in_use(server):
    done = termwise("serve", "--grpc", server)
    assert (done.returncode, done.stderr.count("\n")) == (3, 1) and "in use" in done.stderr


@pytest.mark.model
def test_sigterm_lets_a_running_call_finish(tmp_path):
    with serving(tmp_path) as (process, address, _), Client(address) as client:
        texts = ["1", *(f"La casa {n} es grande." for n in range(20))]
        results = client.translate_many(texts, "es", "en")
        next(results)
        process.send_signal(signal.SIGTERM)
        assert len(list(results)) == 20
        assert process.wait() == 0
        assert "casa" not in process.stderr.read()
        with pytest.raises(EngineError):
            client.profiles()


@pytest.mark.model
def test_a_confirmed_segment_survives_kill_9(tmp_path):
    with serving(tmp_path) as (process, address, _), Client(address) as client:
        client.save_profile("acme", "es", "en")
        client.confirm("La casa.", "The residence.", profile="acme")
        process.kill()
    with serving(tmp_path) as (_, address, _), Client(address) as client:
        assert client.translate("La casa.", profile="acme").target == "The residence."


@pytest.mark.model
def test_evaluating_a_memory_against_itself_holds_the_tested_units_out():
    memory = EXAMPLES / "pumps.tmx"
    asked = ("evaluate", memory, *EN_ES, "-m", memory, "--sample", 3, "--model", TEST_MODEL)
    rows = json_lines(termwise(*asked, "--conditions", "best-match,hints", "--json").stdout)
    assert all(0 < row["chrf"] < 90 for row in rows[:2])


@pytest.mark.parametrize(
    "engine", ["auto", "llamacpp", pytest.param("vllm", marks=pytest.mark.vllm)]
)
@pytest.mark.model
def test_no_python_code_connects_beyond_loopback(write, tmp_path, engine):
    selection.pull(TEST_MODEL, engine)
    write("sitecustomize.py", WATCHER)
    quiet = ("TELEMETRY", "USAGE_STATS")
    env = {k: v for k, v in os.environ.items() if k != "CI" and not any(q in k for q in quiet)}
    env |= {"PYTHONPATH": str(tmp_path), "CONNECTIONS": str(tmp_path / "connections")}
    asked = ("translate", "--text", "La casa.", *ES_EN, "--model", TEST_MODEL, "--engine", engine)
    done = termwise(*asked, env=env)
    assert done.stdout.count("\n") == 1 and "house" in done.stdout
    hosts = set((tmp_path / "connections").read_text("utf-8").split())
    assert {host for host in hosts if not host.startswith("/")} <= {"127.0.0.1"}
    assert hosts or engine != "llamacpp"


@pytest.mark.model
def test_evaluate_compares_conditions_runs_the_analyses_and_resumes(write, tmp_path):
    rows = [("La casa es grande.", "The house is big."), ("El perro come.", "The dog eats.")]
    lines = (json.dumps({"source": source, "reference": target}) for source, target in rows)
    asked = ["evaluate", write("set.jsonl", "\n".join(lines)), *ES_EN, "--model", TEST_MODEL]
    asked += ["-t", write("t.tsv", "casa\thouse\nperro\tdog\n"), "-o", tmp_path / "out", "--json"]
    first = json_lines(termwise(*asked, "--analyses", "coverage,controllability").stdout)
    by_condition = {row["condition"]: row for row in first if "condition" in row}
    assert list(by_condition) == ["no-hints", "hints", "repair"]
    assert by_condition["repair"]["terms"] == 100
    assert [round(row["types"]) for row in first if "types" in row][::6] == [29, 0]
    assert next(row for row in first if row.get("hints") == "gold-hints")["hit_rate"] == 100
    assert (tmp_path / "out" / "coverage.png").read_bytes().startswith(b"\x89PNG")
    again = json_lines(termwise(*asked).stdout)
    assert again[-1] == first[-1] and "chrF++|nrefs:1" in again[-1]["signature"]
    assert [row["chrf"] for row in again[:3]] == [row["chrf"] for row in first[:3]]
