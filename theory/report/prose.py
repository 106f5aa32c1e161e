"""Read what an author wrote, which is plain text with some LaTeX in it, into spans."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import Any, Literal

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import MacroSpec

from theory.report.maths import DISPLAYED, Unsettable, standard

Kind = Literal["text", "code", "maths", "display", "source", "break"]
Style = Literal["em", "b"]


@dataclass(frozen=True)
class Span:
    """Maths has no delimiters. `source` is what could not be set, as it was typed."""

    kind: Kind
    text: str
    styles: frozenset[Style] = frozenset()
    problem: str = ""


_CODE = re.compile(r"(?<![`\\])`([^`]+)`(?!`)")
# In turn: what is LaTeX; the dollars of "$5 or $6" and "$HOME and $PATH"; more LaTeX; a lone sign.
_SIGNS = re.compile(
    r"\\.|\$\$.+?\$\$|(?P<money>\$(?=[^$\\]*\s\$\w|\d[^$\\]*\$\d))|\$(?:\\.|[^$\\])+\$|(?P<lone>\$)",
    re.DOTALL,
)
_STYLES: dict[str, Style] = {
    **dict.fromkeys(("emph", "textit", "textsl", "em", "it", "itshape"), "em"),
    **dict.fromkeys(("textbf", "paragraph", "bf", "bfseries"), "b"),
}
_PLAIN = {"text", "textrm", "textsf", "textsc", "textup", "textnormal", "mbox", "underline"}
_PLAIN |= {"textcolor", "href", "url"}
_DROPPED = {"label", "color", "noindent", "xspace", "vspace", "hspace", "smallskip", "medskip"}
_BRACKETS = {
    **dict.fromkeys(("ref", "cref", "Cref", "autoref"), "{}"),
    **dict.fromkeys(("cite", "citep", "citet"), "[{}]"),
    **dict.fromkeys(("eqref", "footnote"), "({})"),
}
_LISTS = {"itemize", "enumerate", "description"}
_GRAMMAR = latexwalker.get_default_latex_context_db()
_GRAMMAR.add_context_category(
    "ours",
    macros=[
        *(MacroSpec(name, "{") for name in ("textsf", "textup", "textnormal", "autoref")),
        MacroSpec("href", "{{"),
        *(MacroSpec(name, "*{") for name in ("hspace", "vspace")),
        MacroSpec("color", "[{"),
    ],
    prepend=True,
)
_TEXTS = latex2text.get_default_latex_context_db()
_TEXTS.add_context_category("ours", macros=[latex2text.MacroTextSpec("S", "§")], prepend=True)
_CHARACTERS = latex2text.LatexNodes2Text(_TEXTS)
_TYPOGRAPHY = {
    r"(?<=[\w.)])~|~$": "\N{NO-BREAK SPACE}",
    r"(?<=\w)--(?=\w)": "–",
    "``(.*?)''": r"“\1”",
}


@cache
def spans(text: str) -> tuple[Span, ...]:
    found: list[Span] = []
    for index, part in enumerate(_CODE.split(text)):
        found += [Span("code", part)] if index % 2 else _joined(_read(part))
    return tuple(found)


def _read(text: str) -> Iterable[Span]:
    if not re.search(r"[\\$]", text):
        return [Span("text", text)]
    latex = _SIGNS.sub(lambda found: "\\$" if found.lastgroup else found[0], text)
    latex = re.sub(r"(\\.)|%", lambda found: found[1] or r"\%", latex)
    try:
        walker = latexwalker.LatexWalker(latex, _GRAMMAR, tolerant_parsing=False)
        return [*_walk(walker.get_latex_nodes()[0])]
    except (latexwalker.LatexWalkerError, RecursionError):
        return [Span("source", text, problem="Its braces or delimiters do not pair up.")]


def _joined(found: Iterable[Span]) -> Iterator[Span]:
    for (kind, styles), alike in groupby(found, key=lambda each: (each.kind, each.styles)):
        if kind != "text":
            yield from alike
        elif text := "".join(each.text for each in alike):
            for pattern, proper in _TYPOGRAPHY.items():
                text = re.sub(pattern, proper, text)
            yield Span("text", text, styles)


def _walk(nodes: Iterable[Any]) -> Iterator[Span]:
    nodes = iter(nodes)
    for node in nodes:
        source = node.latex_verbatim()
        match node:
            case latexwalker.LatexMathNode(delimiters=(left, right)):
                kind: Kind = "display" if node.displaytype == "display" else "maths"
                yield _formula(kind, source[len(left) : -len(right)], source)
            case latexwalker.LatexEnvironmentNode(environmentname=name):
                if name.rstrip("*") in DISPLAYED:
                    yield _formula("display", source, source)
                elif name in _LISTS:
                    yield from (*_walk(node.nodelist), Span("break", ""))
                else:
                    yield Span("source", source, problem=f'Unknown environment "{name}".')
            case latexwalker.LatexMacroNode(macroname=name) if name in _STYLES:
                inner = _content(node) or _walk(nodes)  # `\em` goes on to its group's end.
                yield from (replace(each, styles=each.styles | {_STYLES[name]}) for each in inner)
            case latexwalker.LatexMacroNode():
                yield from _command(node)
            case latexwalker.LatexGroupNode():  # In plain text a brace is a brace.
                is_latex = source == "{}" or "\\" in source
                yield from _walk(node.nodelist) if is_latex else [Span("text", source)]
            case _:
                yield Span("text", source)


def _command(node: Any) -> Iterator[Span]:
    name, source = node.macroname, node.latex_verbatim()
    argument = source.partition("{")[2].removesuffix("}")
    if name == "ensuremath":
        yield _formula("maths", argument, source)
    elif name == "texttt":
        yield Span("code", "".join(each.text for each in _content(node)))
    elif name in _BRACKETS:
        before, after = _BRACKETS[name].split("{}")
        yield from (Span("text", before), *_content(node), Span("text", after))
    elif name in ("item", "\\", "par", "newline"):
        yield Span("break", "")
        yield from (*(_content(node) or [Span("text", "•")]), Span("text", " ")) * (name == "item")
    elif name in _PLAIN:
        yield from _content(node)
    elif name not in _DROPPED:
        # An accent, or a sign such as `\%` or `\dots`.
        if len(character := _CHARACTERS.nodelist_to_text([node])) == 1 and "{" not in source[4:]:
            yield Span("text", character + node.macro_post_space)
        else:
            yield Span("source", source, problem=f'Unknown command "\\{name}".')


def _content(command: Any) -> list[Span]:
    """Of its last argument."""
    given = [*filter(None, command.nodeargd.argnlist if command.nodeargd else ())]
    return [*_walk(getattr(given[-1], "nodelist", given[-1:]))] if given else []


def _formula(kind: Kind, latex: str, source: str) -> Span:
    try:
        return Span(kind, standard(latex.strip()))
    except Unsettable as reason:
        return Span("source", source, problem=str(reason))
