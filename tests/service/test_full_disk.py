"""A small disk of the test's own, filled to its last byte."""

import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from jobs_support import echo_server, settled
from support import EXAMPLES, ROOT, tmx
from termwise import Client, EngineError

APART = ("unshare", "--map-root-user", "--mount")
pytestmark = pytest.mark.skipif(
    not shutil.which("unshare") or subprocess.call([*APART, "true"]) != 0,
    reason="needs Linux's user namespaces",
)


def test_what_is_acknowledged_is_kept_and_translation_goes_on(tmp_path, write):
    (disk := tmp_path / "disk").mkdir()
    mounted = (*APART, "sh", "-c", f'mount -t tmpfs -o size=4m none "{disk}" && exec "$@"', "sh")
    with echo_server(disk / "home", prefix=mounted) as server, Client(server.address) as client:
        client.save_profile("a", "en", "de", termbases=write("a.csv", "valve,Ventil\n"))
        client.confirm("One", "Eins", profile="a")
        job = settled(client, client.start_job(write("a.txt", "The valve."), profile="a"))
        filler = Path(f"/proc/{server.process.pid}/root{disk}/filler")
        with suppress(OSError):
            filler.write_bytes(bytes(4 << 20))
        for refused in (
            lambda: client.confirm("Two", "Zwei", profile="a"),
            lambda: client.save_profile("b"),
            lambda: client.save_profile("a", termbases=EXAMPLES / "pumps.tbx"),
            lambda: client.start_job(EXAMPLES / "manual.txt", profile="a"),
            lambda: client.edit_segment(job.id, client.segments(job.id)[0], "Mein."),
        ):
            with pytest.raises(EngineError, match=f"the disk {disk} is full"):
                refused()
        assert client.translate("A valve", profile="a").target == "A Ventil"
        assert client.job_file(job.id) == b"ehT Ventil."

        inside = ["nsenter", f"-t{server.process.pid}", "-U", "-m", "--preserve-credentials"]
        command = [*inside, "env", f"TERMWISE_HOME={disk}/home", sys.executable]
        command += [ROOT / "benchmarks/echo_server.py", "translate", "-", "-p", "a"]
        command += ["-t", write("b.csv", "lid,Deckel\n"), "-m", write("m.tmx", tmx(("Go", "Los")))]
        done = subprocess.check_output(command, input=b"One\n\nGo\n\nA lid\n\nA valve")
        assert done.decode().split() == ["Eins", "Los", "A", "Deckel", "A", "Ventil"]

        filler.unlink()
        client.confirm("Three", "Drei", profile="a")
        stored = client.export_memory(profile="a").decode()
    assert [word in stored for word in ("Eins", "Zwei", "Drei")] == [True, False, True]
