from lxml import etree

from documents_support import read, translated
from support import termwise, tmx
from trados_support import SDLXLIFF

ANSWER = {"Use <x1/> now.": "Jetzt <x1/> nutzen.", "Go.": "Los."}


def lock(name, content="Acme"):
    return f'<trans-unit id="lockTU_{name}" translate="no"><source>{content}</source></trans-unit>'


def code(name, number=1):
    return f'<x id="locked{number}" xid="lockTU_{name}"/>'


def locked_file(target="", more=""):
    segments = f'{code("edge")}<mrk mtype="seg" mid="1">Use {code("seg", 2)} now.</mrk>'
    units = lock("src") + lock("edge", "1.") + lock("inner", "Pro") + more
    units += lock("seg", f"Acme {code('inner')}")
    units += (
        f'<trans-unit id="u"><source>Use {code("src")} now.</source><seg-source>{segments}'
        f'<mrk mtype="seg" mid="2">Go.</mrk></seg-source>{target}<sdl:seg-defs><sdl:seg id="1"/>'
        '<sdl:seg id="2"/></sdl:seg-defs></trans-unit>'
    )
    return SDLXLIFF.format(target="de-DE", units=units)


TRANSLATED = locked_file(
    f'<target><mrk mtype="seg" mid="1">Jetzt {code("old", 3)} nutzen.</mrk></target>', lock("old")
)


def locked_texts(data):
    """Of the target, once it is sure that each unit of locked content is used exactly once."""
    root = etree.fromstring(data)
    units = {unit.get("id"): unit for unit in root.iter("{*}trans-unit")}
    assert sorted(root.xpath("//@xid")) == sorted(root.xpath("//*[@translate='no']/@id"))
    assert list(units)[-1] == "u"

    def text(element):
        own = units[element.get("xid")]
        return "".join([*own.itertext(), *map(text, own.iter("{*}x"))])

    return list(map(text, root.iterfind(".//{*}target//{*}x")))


def test_locked_content_gets_a_unit_of_its_own_in_the_target():
    done = translated("a.sdlxliff", locked_file(), ANSWER)
    assert locked_texts(done.data) == ["1.", "Acme Pro"] and done.kept == 0


def test_a_replaced_target_leaves_no_locked_content_behind():
    done = translated("a.sdlxliff", TRANSLATED, ANSWER, retranslates=True)
    assert locked_texts(done.data) == ["Acme Pro"] and b"lockTU_old" not in done.data


def test_tradoss_own_numbering_of_locked_content_is_no_finding(write):
    done = termwise("check", write("a.sdlxliff", TRANSLATED), "--ignore", "no-translation")
    assert (done.returncode, done.stdout) == (0, "")


TXLF = (
    '<xliff version="1.2" xmlns:w="http://www.gs4tr.org/schema/xliff-ext">'
    '<file source-language="en" target-language="de"><body>%s</body></file></xliff>'
)


def test_wordfasts_locks_hold_and_a_new_target_loses_the_old_ones_marks():
    data = TXLF % (
        '<trans-unit w:locked="true"><source>A</source></trans-unit>'
        '<trans-unit><source>B</source><target w:locked="true">b</target></trans-unit>'
        '<trans-unit w:editStatus="modified"><source>Go.</source>'
        '<target w:score="78" w:seginfo="ann">Geh.</target></trans-unit>'
    )
    assert [slot.is_locked for slot in read("a.txlf", data).slots] == [True, True, False]
    written = translated("a.txlf", data, ANSWER, retranslates=True).data.decode()
    assert (
        '<trans-unit><source>Go.</source><target state="needs-review-translation" '
        'state-qualifier="mt-suggestion">Los.</target>'
    ) in written


def test_a_match_gets_wordfasts_score(write, tmp_path):
    write("a.txlf", TXLF % "<trans-unit><source>Go.</source><target/></trans-unit>")
    termwise("translate", "a.txlf", "-m", write("a.tmx", tmx(("Go.", "Los."))), cwd=tmp_path)
    assert 'state-qualifier="exact-match" w:score="100">Los.<' in (
        tmp_path / "a.de.txlf"
    ).read_text("utf-8")
