"""The blocks that Markdown's dialects add, as one rule for markdown-it."""

from functools import cache

import regex
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from termwise.formats.markup.html import BLOCKS, BRACES, TEMPLATE_TAG

_DEEPEST = 100
_INDENT = 4
_REST = r"[^\n]*+"
_TITLE = r"[ \t]*+(?<title>[^\n]*[^\s])?"
_ATTRIBUTES = rf"""(?:"[^"]*+"|'[^']*+'|{BRACES}|[^<>{{"'])*+"""
_CODE_TAGS = r"highlight|comment|code|codeblock|mermaid|math|katex"
_UP_TO_END = r"(?:(?!\{[{%][<%-]?\s*+(?P=name)\b).){0,20000}?"
_BLOCK_NAMES = "|".join(sorted(BLOCKS))
_ADMONITIONS = r"admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning"
MODULE_LINE = (
    r"""(?:import\s(?:[\w\s*$,]*+(?<=\sfrom\s+)|[\w\s$,]*+\{[\w\s$,]*+\}\s*+from\s*+|\s*+)["']"""
    r"|export\s++(?:(?:const|let|var)\s++(?:[\w$]++\s*+[=:]|[{\[])|(?:async\s++)?function\b"
    r"|default\s++(?:function\b|class\b|[({]|[\w$]++[ \t]*+(?:[;(]|$))|class\s++\p{Lu}|[{*]))"
)
# A block's own prose is its "title". Its "attributes" may have some. With "indented", the blocks
# under it are indented, and with "fence" they go on to the same fence.
_KINDS = (
    # Maths.
    r"\$\$(?:[^$\n]++|\$(?!\$)|\n(?!\n\n))*+\$\$[ \t]*+(?:\(\w++\)|\{[^{}\n]*+\})?",
    r"\\\[(?=\s|[^\n]*[\\^_=][^\]])(?:[^\n]|\n(?!\n|\\\[)){1,5000}?\\\]",
    r"\\begin\{(?<name>\w++\*?)\}(?:(?!\\begin\{(?P=name)\}).){0,20000}?\\end\{(?P=name)\}",
    # Alerts and admonitions: GitHub and Obsidian, MkDocs, MyST, Docusaurus and their like.
    rf"\[![\w-]++\](?![(\[])[+-]?{_TITLE}",
    r"""(?<indented>)(?:!!!|\?\?\?\+?|===[!+]*+(?= ++"))[ \t]*+(?=[\w"])"""
    rf"""(?:[\w -]*+"(?<quoted>)(?<title>[^\n]*)"|[\w-]++(?: inline(?: end)?)?{_TITLE})""",
    rf"(?<fence>```++|~~~++)\{{(?:{_ADMONITIONS})\}}{_TITLE}",
    rf":::++[ \t]*+\{{(?:{_ADMONITIONS}|dropdown|tab-item|card)\}}{_TITLE}",
    r"::++[ \t]*+[\w-]++\[(?<title>[^\n]*)\](?<attributes>\{[^\n]*\})?",
    rf":::++[ \t]*+[\w-]*+[ \t]*+(?<attributes>\{{{_REST}|:++)|::[\w-]++(?:\{{{_REST})?",
    rf":::++[ \t]*+(?:[\w-]++\.\w{_REST}|[\w-]*+{_TITLE})",
    rf"///++(?: [\w-]++(?: ?\|{_TITLE})?)?",
    rf":(?:class|name|width|height|align|open|icon|color):(?: {_REST})?",
    # Templates.
    rf"\{{%-?\s*+(?<name>{_CODE_TAGS})\b{_UP_TO_END}\{{%-?\s*+end(?P=name)\s*+-?%\}}",
    rf"\{{\{{[<%]\s*+(?<name>{_CODE_TAGS})\b{_UP_TO_END}\{{\{{[<%]\s*+/(?P=name)\s*+[>%]\}}\}}",
    rf"(?<attributes>(?:(?=\{{%|\{{\{{[<%])(?>{TEMPLATE_TAG})[ \t]*+)++)",
    # Attribute lists, contents, includes, targets, abbreviations.
    r"\{(?::| ?[#.])[^{}\n]*+\}|(?i:\[toc\]|\[\[_?toc_?\]\])",
    rf"(?:--8<--|<<<) {_REST}|\([\w-]++\)=",
    rf"\*\[[^\]\n]++\]:{_TITLE}",
    # JavaScript, and components with Markdown inside.
    rf"(?={MODULE_LINE})(?:{BRACES}|[^\n]|\n(?![ \t]*+(?:\n|#|\Z)))++",
    rf"(?<tags>(?:</?(?:\p{{Lu}}\p{{Ll}}|\w++(?=[^<>]*\smarkdown\b)){_ATTRIBUTES}>[ \t]*+)++)",
)
_MDX_KINDS = (
    r"<!--.*?(?:-->|\Z)[ \t]*+|<(?<name>style|script|pre)\b.{0,20000}?</(?P=name)>",
    rf"(?<tags>(?:</?(?:(?:\p{{Lu}}\w*+|{_BLOCK_NAMES})\b{_ATTRIBUTES})?>[ \t]*+)++)",
    rf"(?!\{{[\w.]++\}}){BRACES}",
)
# A footnote or a definition: its text begins on the same line.
_LABEL = regex.compile(r"(?:\[\^[^\]\s]++\]:|(?<definition>:)(?=[ \t]))[ \t]*+")
_FIRST_SIGNS = frozenset("$\\[!?=`~:/{-<(*ie")


@cache
def parser(is_mdx: bool) -> MarkdownIt:
    settings = {"inline_definitions": True, "maxNesting": _DEEPEST}
    own = MarkdownIt("commonmark", settings).enable("table").disable(["inline", "text_join"])
    if is_mdx:  # there, indented text and the text inside tags are Markdown like any other
        own.disable(["code", "html_block"])
    kinds = "|".join(_KINDS + _MDX_KINDS * is_mdx)
    # The group of BRACES is defined once, and called wherever else it stands.
    kinds = kinds.replace(BRACES, "(?&braces)")
    syntax = regex.compile(rf"(?:{kinds})[ \t]*+$(?(DEFINE){BRACES})", regex.S | regex.M)

    def rule(state: StateBlock, line: int, end_line: int, is_trial: bool) -> bool:
        start = state.bMarks[line] + state.tShift[line]
        if state.src[start : start + 1] not in _FIRST_SIGNS or state.is_code_block(line):
            return False
        if found := syntax.match(state.src, start, state.eMarks[end_line - 1]):
            return is_trial or _block(state, found, line, end_line)
        if label := _LABEL.match(state.src, start):
            return is_trial or _labelled(state, label, line, end_line)
        return False

    ended = ["paragraph", "reference", "blockquote", "list"]
    own.block.ruler.before("table", "dialect", rule, {"alt": ended})
    return own


def _block(state: StateBlock, found: regex.Match[str], line: int, end_line: int) -> bool:
    state.line = line + 1 + found[0].count("\n")
    token = state.push("dialect", "", 0)
    token.map, token.meta = [line, state.line], {"found": found}
    if found["indented"] is not None:
        _inside(state, state.line, end_line, state.sCount[line] + _INDENT)
    elif fence := found["fence"]:
        lines = range(state.line, end_line)
        starts = ((n, state.bMarks[n] + state.tShift[n]) for n in lines)
        closing = regex.compile(rf"{fence}+[ \t]*$", regex.M)
        last = next((n for n, start in starts if closing.match(state.src, start)), end_line)
        most, state.lineMax = state.lineMax, last
        _inside(state, state.line, last, state.blkIndent)
        state.lineMax, state.line = most, min(last + 1, end_line)
    return True


def _labelled(state: StateBlock, label: regex.Match[str], line: int, end_line: int) -> bool:
    before = state.bMarks[line], state.tShift[line], state.sCount[line]
    indent = state.sCount[line] + (min(len(label[0]), _INDENT) if label["definition"] else _INDENT)
    state.bMarks[line], state.tShift[line], state.sCount[line] = label.end(), 0, indent
    _inside(state, line, end_line, indent)
    state.bMarks[line], state.tShift[line], state.sCount[line] = before
    state.line = max(state.line, line + 1)
    return True


def _inside(state: StateBlock, line: int, end_line: int, indent: int) -> None:
    outer, state.blkIndent = state.blkIndent, indent
    state.level += 1
    state.md.block.tokenize(state, line, end_line)
    state.level -= 1
    state.blkIndent = outer
