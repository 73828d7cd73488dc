"""termwise check"""

import csv
import io

import openpyxl
import pytest

from support import json_lines, termwise
from termwise import Translator

HEADER = (
    'msgid ""\nmsgstr ""\n"Language: de\\n"\n"X-Source-Language: en\\n"\n'
    '"Plural-Forms: nplurals=2; plural=n != 1;\\n"\n\n'
)


def po(*entries):
    return HEADER + "\n".join(
        entry if isinstance(entry, str) else 'msgid "{}"\nmsgstr "{}"\n'.format(*entry)
        for entry in entries
    )


def plural(*texts):
    return 'msgid "{}"\nmsgid_plural "{}"\nmsgstr[0] "{}"\nmsgstr[1] "{}"\n'.format(*texts)


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ([plural("%d box", "%d boxes", "Eine Kiste", "%d Kisten")], ["", ""]),
        ([plural("1 box", "%d boxes", "%d Kiste", "%d Kisten")], ["", ""]),
        ([plural("%d box", "%d boxes", "%d Kiste", "Kisten")], ["", "placeholders"]),
        ([plural("%d in %s", "%d in %s", "Eine dort", "%d in %s")], ["placeholders", ""]),
        (['#, no-c-format\nmsgid "Up by %d"\nmsgstr "Mehr"\n'], [""]),
        (['#, c-format, ignore-numbers\nmsgid "%s: 4"\nmsgstr "Nr. 5"\n'], ["placeholders"]),
        (['#, ignore-all-checks\nmsgid "%s: 4"\nmsgstr "Nr. 5"\n'], [""]),
        (['#, ignore-same\nmsgid "Wait for the end"\nmsgstr "Wait for the end"\n'], [""]),
        ([("Stop", "")], ["no-translation"]),
        ([("Go up", "Nach oben"), ("Go down", "Nach oben")], ["", "two-sources"]),
        ([("Open a file", "Datei öffnen"), ("_Open the File", "Datei öffnen")], ["", ""]),
        ([("Free", "Frei"), 'msgctxt "price"\nmsgid "Free"\nmsgstr "Gratis"\n'], ["", ""]),
    ],
)
def test_a_po_file(write, entries, expected):
    with Translator() as translator:
        _, rows = translator.check_document(write("a.po", po(*entries)))
    assert [" ".join({f.id for f in row.translation.findings}) for row in rows] == expected


def test_a_folder_is_checked_as_one_job(write, tmp_path):
    (tmp_path / "job/more").mkdir(parents=True)
    write("job/a.po", po(("Stop", "Anhalten")))
    write("job/more/b.po", po(("Stop", "Stoppen")))
    write("job/notes.txt", "Not bilingual.")
    write("job/.old.po", "broken")
    done = termwise("check", "job", cwd=tmp_path)
    assert (done.returncode, done.stdout.replace("\\", "/")) == (
        0,
        "job/more/b.po line 7: two-targets: "
        'job/a.po line 7 has this source as "Anhalten" (warning)\n',
    )
    assert termwise("check", "job", "--strict", cwd=tmp_path).returncode == 1
    write("job/c.po", "broken")
    done = termwise("check", "job", "--json", cwd=tmp_path)
    assert (done.returncode, len(json_lines(done.stdout))) == (2, 2)


def test_checks_are_switched_off_and_reports_stay_text(write, tmp_path):
    write("a.po", po(("=A1+4", "=A1+5"), ("Stop", ""), ("Go on", "Los  jetzt")))
    asked = "check", "a.po", "--ignore", "no-translation"
    assert termwise(*asked, "--report", "r.xlsx", cwd=tmp_path).returncode == 1
    rows = list(openpyxl.load_workbook(tmp_path / "r.xlsx").active.iter_rows(min_row=2))
    assert [[cell.value for cell in row[1:4]] for row in rows] == [
        ["line 7", "error", "numbers"],
        ["line 13", "warning", "spaces"],
    ]
    assert (rows[0][6].value, rows[0][6].data_type) == ("=A1+5", "s")
    termwise(*asked, "--report", "r.csv", cwd=tmp_path)
    text = (tmp_path / "r.csv").read_text("utf-8-sig")
    assert list(csv.reader(io.StringIO(text)))[1][6] == "'=A1+5"
    assert termwise(*asked, "--ignore", "numbers", cwd=tmp_path).returncode == 0
    assert termwise(*asked, "--ignore", "nonsense", cwd=tmp_path).returncode == 2
