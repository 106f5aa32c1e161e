"""A span in Markdown, and in LaTeX. Text stays text."""

import re
import unicodedata

from pylatexenc.latexencode import UnicodeToLatexEncoder

from theory.report.prose import Span

# pylatexenc spells these with commands from packages that we do not load.
_NO_GLYPH = re.compile("[ŉƕƞəɛɸʔʞ\u0300-\u036fΐϒЀ-ӿ⅓-⅞↜↝⇅⇵∟∯-∱∻∾≆≋≌≙≛≸≹⊧⊨⊫⊶⊷⊹⊾⋘⋙⋨⋰⌆⌕♩-♯⨏⨖]")


def markdown(span: Span) -> str:
    text = re.sub(r"\s+", " ", span.text)
    match span.kind:
        case "maths" | "display":
            # A renderer that knows no maths must find no HTML and no link in it.
            text = text.replace("<", r"\lt ").replace("](", "] (").replace("`", "'").strip()
            return f"${text}$" if span.kind == "maths" else f"\n\n$${text}$$\n\n"
        case "code" | "source":
            fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
            return f"{fence}{f' {text} ' if '`' in text else text}{fence}"
        case "break":
            return "\n\n"
    text = re.sub(r"[\\`*_\[\]<>&$~|#]", r"\\\g<0>", text)
    stars = "*" * ("em" in span.styles) + "**" * ("b" in span.styles)
    return re.sub(r"\S.*\S|\S", lambda found: f"{stars}{found[0]}{stars}", text)


def latex(span: Span) -> str:
    text = re.sub(r"[ \t\r\n]+", " ", span.text)
    match span.kind:
        case "maths" | "display":
            # The AMS fonts have no double-struck digits.
            text = re.sub(r"\\mathbb\s*(\{\s*\d\s*\}|\d)", r"\\mathbf \1", text)
            text = re.sub(r"[^ -~]", lambda found: rf"\text{{{_encoded(found[0])}}}", text)
            return rf"\({text}\)" if span.kind == "maths" else rf"\[{text}\]"
        case "code" | "source":
            return rf"\texttt{{{_encoded(text).replace('-', '-{}')}}}"
        case "break":
            return r"\par "
    text = _encoded(text)
    for style in sorted(span.styles):
        text = rf"\{'emph' if style == 'em' else 'textbf'}{{{text}}}"
    return text


def _encoded(text: str) -> str:
    text = unicodedata.normalize("NFC", text)  # As the encoder will, after the glyphs are checked.
    return str(_ENCODER.unicode_to_latex(_NO_GLYPH.sub(lambda found: _numbered(found[0]), text)))


def _numbered(character: str) -> str:
    return f"[U+{ord(character):04X}]"


_ENCODER = UnicodeToLatexEncoder(
    replacement_latex_protection="braces-all",
    unknown_char_policy=_numbered,
    unknown_char_warning=False,
)
