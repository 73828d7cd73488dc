import re
import tomllib

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from documents_support import translated


def text(written, translate=str.upper, name="a.md", **languages):
    def answer(source):
        return re.sub(r"</?[GX]\d+/?>", lambda tag: tag[0].lower(), translate(source))

    return translated(name, written, answer, **languages).data.decode()


def sources(written, name="a.md"):
    return [row.translation.source for row in translated(name, written).rows]


# What stands between ‹ and › is translated, and nothing else.
MARKDOWN = [
    "> [!tip]- ‹Short cut›\n> ‹Use the lift.›",
    "1. [x] ‹Done›\n   - [ ] ‹Open›",
    "‹Then›\n$$\n- a = b\n\nc\n===\n$$\n‹holds for› $x_i$, \\(y^2\\) ‹and $4 or $9.›",
    "\\[\nsum = one\n\\]\n\n\\begin{align}\nleft &= right\n\\end{align}",
    "> $$\n> area\n> $$\n> ‹Quoted›",
    '??? warning inline "‹Hot parts›"\n\n    ‹Cool it.›\n\n        code\n\n    - ‹Item›\n\n‹End›',
    '=== "‹One›"\n    !!! note\n        ‹Nested›\n\n=== "‹Two›"\n\n    ```\n    code\n    ```',
    ":::danger[‹No *entry*›]{.big}\n‹Text›\n:::\n\n::: details ‹More›\n‹Text›\n:::",
    '::: {.callout-note title="‹Note›"}\n‹Text›\n:::\n\n/// tip | ‹Hint›\n‹Text›\n///',
    "```{note}\n:class: wide\n‹See› {ref}`setup`.\n```\n\n```{code-cell}\nprint(a)\n```\n‹End›",
    "- ‹Item›\n  :::note\n  ‹Inside›\n  :::\n- ‹Next›",
    "‹Text›[^a]\n\n[^a]: ‹One.›\n\n    ‹Two.›\n[^b]: ‹Three.›\n\n    ‹Four.›",
    "‹Term›\n:   ‹Meaning›\n\n    ‹More›\n\n*[rpm]: ‹Turns a minute›\n\n[toc]",
    "{% if user %}\n‹Hello› {{ user.name | upcase }}\n{% endif %}\n{: .lead}",
    "{% highlight sh %}\nmake all\n\nmake test\n{% endhighlight %}\n‹After›",
    "{{< mermaid >}}\ngraph\n{{< /mermaid >}}\n\n{{% note %}}\n‹Inside›\n{{% /note %}}",
    '{{< figure\n  src="tank.png"\n  alt="‹A tank›"\n>}}',
    '[‹Guide›]({{< ref "guide.md" >}}) ‹and› [‹home›]({{ site.url }}/a){: target="_blank"}',
    '<p title="{{ page.title }}">‹Hello› {% if a > b %}‹you›{% endif %}</p>',
    "> <div>\n> ‹Quoted›\n> </div>",
    "<div markdown>\n*‹Stress›*\n</div>",
    "‹See› [[Main page]], [[tank|‹the tank›]] :tada: ++ctrl+c++ [@smith04] ‹at 10:30:15›",
    "!!! warning ‹Mind the step›\n    ‹Text›\n\n!!! tip inline end\n    ‹Text›",
    "‹import taxes from abroad›\n\n‹export default settings first›",
    "```js\nimport a from 'a'\n```\n\n    code\n\n‹Text›",
]
MDX = [
    "import {\n  a,\n  b,\n} from 'c'\nexport function d() {\n  e()\n\n  return f\n}\n\n‹Text›",
    '<Tabs>\n  <Tab value="one" label="‹First›">\n\n    ‹Indented *text*›\n\n  </Tab>\n</Tabs>',
    "<Chart\n  pick={(row) => row.size > 2}\n\n  title={name}\n  data={{a: {b: '}'}}}\n/>\n‹Text›",
    "{/* a remark\n\nin two parts */}\n\n{items.map((item) => (\n  <li>{item}</li>\n))}",
    "‹Hello› {user.first + ' and'} <Badge kind={a > b}>‹new›</Badge>",
    "<details>\n<summary>‹Why›</summary>\n‹Because› `code`\n</details>\n\n<>\n‹Text›\n</>",
    "## ‹Heading› \\{#own}\n\n## ‹Other› {/* #other */}",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "marked"), [*(("a.md", case) for case in MARKDOWN), *(("a.mdx", case) for case in MDX)]
)
def test_syntax_stays_and_prose_is_translated(name, marked, newline):
    marked = marked.replace("\n", newline)
    wanted = re.sub("‹(.*?)›", lambda prose: prose[1].upper(), marked)
    assert text(re.sub("[‹›]", "", marked), name=name) == wanted


def test_a_footnote_that_is_wrapped_is_one_sentence():
    assert sources("[^a]: This goes\n    on here.") == ["This goes on here."]


def test_a_component_is_not_the_element_of_its_name():
    assert sources('See <Link to="/a">this page</Link> now.', "a.mdx") == [
        "See <g1>this page</g1> now."
    ]


def test_headings_keep_their_ids():
    written = "# Title\n## Fill `tank_2`!\n## Größe\nNotes\n---\n## Notes ##\n## 42\n[x](#groe)"
    assert text(written.replace("Größe", "Café & tea").replace("groe", "cafe-tea")).split("\n") == [
        "# TITLE",
        '## FILL `tank_2`!<a id="fill-tank_2"></a>',
        '## CAFÉ & TEA<a id="cafe-tea"></a><a id="café--tea"></a>',
        *('NOTES<a id="notes"></a>', "---", '## NOTES<a id="notes-1"></a> ##', "## 42"),
        "[X](#cafe-tea)",
    ]
    assert text("```\n# A {#a}\n```\n## Be").endswith('## BE<a id="be"></a>')
    assert text("# Top\n[up](#top)") == '# TOP<a id="top"></a>\n[UP](#top)'
    assert text("## One {#a}\n## Two") == "## ONE {#a}\n## TWO {#two}"


@pytest.mark.parametrize(
    "value",
    ["Old", "Old  # remark", '"Old"', "'Old'", ">-\n  Old\n  text", "Old\n  text", "Old: text"],
)
@pytest.mark.parametrize("target", ["Neu", 'Neu: "a" #b', "no", "it's", "- 1", "2024-13-45"])
def test_front_matter_stays_yaml(value, target):
    written = f"---\nslug: old\ntitle: {value}\nauthor:\n  title: Dr\ndescription: Old\n---\n"
    assert yaml.safe_load(text(written, lambda _: target).split("---\n")[1]) == {
        "slug": "old", "title": target, "author": {"title": "Dr"}, "description": target
    }  # fmt: skip


def test_front_matter_stays_toml():
    written = '+++\ntitle = \'Old\' # a\ndescription = """\nOld"""\n[menu]\ntitle = \'Old\'\n+++'
    target = 'l\'eau \\ "b"'
    found = tomllib.loads(text(written, lambda _: target).strip("+"))
    assert found == {"title": target, "description": target, "menu": {"title": "Old"}}


def test_text_between_two_rules_is_no_front_matter():
    assert text("---\nFirst words\n\n---\n") == "---\nFIRST WORDS\n\n---\n"


@pytest.mark.parametrize(
    ("name", "source", "target", "wanted"),
    [
        ("a.mdx", "Word", "a < {b}", r"a \< \{b\}"),
        ("a.md", "Word", "{{ a }} {% b %} $c$", r"{\{ a }} {\% b %} \$c$"),
        ("a.md", "Word", ":::tip\n\nx", r"\:::tip x"),
        ("a.md", r"Pay \$5", "5 $", r"5 \$"),
        ("a.md", '!!! note "Word"', 'a "b"', '!!! note "a ”b”"'),
        ("a.md", "A _word_", "一<g1>词</g1>二", "一*词*二"),
        ("a.md", "**Note:** go", "<g1>注意：</g1>走", "<strong>注意：</strong>走"),
    ],
)
def test_a_translation_makes_no_syntax_and_keeps_its_emphasis(name, source, target, wanted):
    assert text(source, lambda _: target, name) == wanted


PIECES = ["a", "B.", " ", "\n", "\r\n", "    ", "> ", "- ", "# ", ": ", ":::", "!!! a", '"', "$"]
PIECES += ["$$", "{", "}", "{%", "%}", "<A", "<Ab>", ">", "[^a]:", "[!a]", "```{tip}", "```", "---"]
PIECES += ["title: ", "\t", "|", "<div>", "[[", "]]", "<ruby>", "<rt>", "漢", "{#a}"]


@pytest.mark.parametrize("name", ["a.md", "a.mdx"])
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_file_comes_back_and_loses_no_letter(name, written):
    assert text(written, str, name) == written
    if "<r" not in written:
        after = re.sub(
            r'<a id="[^"]*"></a>', "", text(written, lambda s: s.replace("B", "C"), name)
        )
        assert len(re.findall("[BC]", after)) == written.count("B")


def test_plain_markdown_renders_as_before():
    written = "Wow\n!!!\n\nA ratio\n1 : 2\n\n\\[sic\\]\n\nTitle\n===\n"
    render = MarkdownIt().render
    assert render(text(written)).lower().split() == render(written).lower().split()
    assert sources(written) == ["Wow !!!", "A ratio 1 : 2", "[sic]", "Title"]
