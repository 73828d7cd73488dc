"""The plugin inside the real Weblate, which lives in an environment of its own."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import ROOT, free_port

pytestmark = pytest.mark.weblate


@pytest.fixture
def database():
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    port, user = free_port(), "postgres" if os.geteuid() == 0 else None  # it will not run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        as_owner = {"user": user, "cwd": folder}
        start = [
            programs / "initdb",
            "-U",
            "weblate",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-sync",
            "data",
        ]
        subprocess.run(start, check=True, capture_output=True, **as_owner)
        control = [programs / "pg_ctl", "-D", "data", "-l", "log", "-w"]
        settings = f"-p {port} -h 127.0.0.1 -k {folder} -F"
        subprocess.run([*control, "-o", settings, "start"], check=True, **as_owner)
        yield {"CI_DATABASE": "postgresql", "CI_DB_HOST": "127.0.0.1", "CI_DB_PORT": str(port)}
        subprocess.run([*control, "-m", "immediate", "stop"], check=True, **as_owner)


def test_suggestions_follow_the_glossary_and_keep_placeholders(real_server, database, tmp_path):
    own = {"DJANGO_SETTINGS_MODULE": "settings", "CI_BASE_DIR": str(tmp_path)}
    env = os.environ | database | own | {"CI_DB_USER": "weblate", "CI_DB_NAME": "postgres"}
    command = [os.environ["WEBLATE_PYTHON"], ROOT / "tests/weblate/session.py", real_server.address]
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    session = json.loads(done.stdout.splitlines()[-1])
    assert session["refused"]
    (first,), (second,) = (answer["translations"] for answer in session["answers"])
    assert "home" in first["text"] and "%(name)s" in first["text"]
    assert "Acme" in second["text"]
    assert "dog" not in second["text"] or '"dog" is forbidden' in second["origin"]
