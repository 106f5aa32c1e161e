"""One HTML file that asks for nothing else."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from theory.report import text


def sheet(name: str, within: Environment | None = None, **context: Any) -> str:
    """From the templates of that name. Every page starts from the style in base.css."""
    style, script = _asset("base.css") + _asset(f"{name}.css"), _asset(f"{name}.js")
    # The page may run its own style and script and nothing else, should an escape ever be missed.
    # MathML aligns its tables by style attributes.
    policy = (
        f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
        "style-src-attr 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; "
        "form-action 'none'"
    )
    template = (within or environment()).get_template(f"{name}.html")
    return template.render(context, policy=policy, style=style, script=script)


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
