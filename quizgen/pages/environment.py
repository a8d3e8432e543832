"""The Jinja environment for every layout."""

from base64 import b64encode
from functools import cache, lru_cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template, select_autoescape
from markupsafe import Markup

from quizgen.pages import wording
from quizgen.pages.blocks import blocks_html, blocks_markdown
from quizgen.pages.markup import inline_html, literal_markdown, portable_markdown
from quizgen.problem.numbers import short_decimal


@cache
def layout(name: str) -> Template:
    return _environment().get_template(name)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("quizgen.pages", "layouts"),
        autoescape=select_autoescape(["html.j2"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        blocks_html=lambda *arguments: Markup(blocks_html(*arguments)),
        inline_html=lru_cache(4096)(lambda markdown: Markup(inline_html(markdown))),
        blocks_markdown=blocks_markdown,
        portable=portable_markdown,
        literal=literal_markdown,
        answer_form=wording.answer_form,
        key_text=wording.key_text,
        decimal=short_decimal,
        points=wording.points_text,
        total_points=wording.total_points_text,
    )
    environment.globals.update(verdict_words=wording.VERDICT_WORDS, style=_style(), script=script)
    return environment


@cache
def script(name: str) -> Markup:
    return Markup((files("quizgen.pages") / "layouts" / name).read_text(encoding="utf-8"))


def _style() -> Markup:
    """The page brings its own maths font: MathML is laid out wrongly without one."""
    layouts = files("quizgen.pages") / "layouts"
    font = b64encode((layouts / "maths.woff2").read_bytes()).decode()
    face = f'@font-face {{ font-family: "Quizgen Maths"; src: url(data:font/woff2;base64,{font}); }}\n'
    return Markup(face + (layouts / "page.css").read_text(encoding="utf-8"))
