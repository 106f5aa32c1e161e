"""One HTML file that asks for nothing else."""

import base64
import hashlib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from operator import call
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from theory.report import text
from theory.report.fonts import font_face, unusual


def sheet(
    name: str, within: Environment | None = None, kept: Callable[..., Any] = call, **context: Any
) -> str:
    """From the templates of that name. Every page starts from the style in base.css.

    `kept` calls a function whose result is worth keeping.
    """
    template = (within or environment()).get_template(f"{name}.html")
    head, _, body = template.render(context, kept=kept, script=_asset(f"{name}.js")).partition(
        "</head>"
    )
    style = _asset("base.css") + _asset(f"{name}.css")
    if "<math" in body:
        style = Markup(kept(font_face, unusual(body))) + style
    # The page may run its own style and script and nothing else, should an escape ever be missed.
    # MathML aligns its tables by style attributes.
    policy = (
        f"default-src 'none'; style-src '{_digest(style)}'; "
        f"script-src '{_digest(_asset(f'{name}.js'))}'; "
        "style-src-attr 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; "
        "form-action 'none'"
    )
    guard = Markup('<meta http-equiv="Content-Security-Policy" content="{}">\n').format(policy)
    head = head.replace('<meta name="viewport"', f'{guard}<meta name="viewport"', 1)
    return f"{head}<style>{style}</style>\n</head>{body}"


def environment() -> Environment:
    made = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters = (text.prose, text.setting, text.relation, text.number, text.beside, text.power_of_d)
    made.filters |= {each.__name__: each for each in (*filters, text.counted, text.listed)}
    return made


@cache
def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "templates" / name).read_text(encoding="utf-8"))


def _digest(source: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
