"""Runs inside Weblate: sets the service up and asks for suggestions through its own views."""

import json
import sys
from pathlib import Path

import django

django.setup()

from django.core.management import call_command  # noqa: E402
from django.test import Client  # noqa: E402
from weblate.auth.models import User  # noqa: E402
from weblate.lang.models import Language  # noqa: E402
from weblate.trans.models import Component, Project  # noqa: E402
from weblate.vcs.git import LocalRepository  # noqa: E402

MESSAGES = ["Las casas de %(name)s son grandes.", "El perro come en Acme."]


def component():
    header = 'msgid ""\nmsgstr "Language: en\\nContent-Type: text/plain; charset=UTF-8\\n"\n'
    entries = (f'\n#, python-format\nmsgid "{message}"\nmsgstr ""\n' for message in MESSAGES)
    project = Project.objects.create(name="Pumps", slug="pumps", web="https://example.com/")
    files = {"en.po": (header + "".join(entries)).encode()}
    LocalRepository.from_files(str(Path(project.full_path, "app")), files)
    return Component.objects.create(
        project=project,
        name="App",
        slug="app",
        repo="local:",
        vcs="local",
        branch="main",
        filemask="*.po",
        file_format="po",
        source_language=Language.objects.get(code="es"),
    )


def main(address):
    call_command("migrate", verbosity=0)
    app, browser = component(), Client()
    user = User.objects.create_superuser("admin", "admin@example.com", "admin")
    browser.force_login(user)
    glossary = Project.objects.get().glossaries[0].translation_set.get(language__code="en")
    for source, target, flags in (
        ("casa", "home", ""),
        ("perro", "dog", "forbidden"),
        ("Acme", "", "read-only"),
    ):
        glossary.add_unit(None, "", source, target, extra_flags=flags, author=user)
    page = "/manage/machinery/termwise/"
    refused = browser.post(page, {"url": address, "profile": "nobody"}).content.decode()
    browser.post(page, {"url": address})
    units = app.translation_set.get(language__code="en").unit_set.order_by("position")
    answers = [browser.post(f"/js/translate/termwise/{unit.pk}/").json() for unit in units]
    print(json.dumps({"refused": "unknown profile" in refused, "answers": answers}))


main(sys.argv[1])
