"""The Jinja environment for every layout."""

from base64 import b64encode
from functools import cache, lru_cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template, select_autoescape
from markupsafe import Markup
from msgspec.structs import replace

from quizgen.pages import wording
from quizgen.pages.blocks import blocks_html, blocks_markdown
from quizgen.pages.instructions import instructions_html, instructions_markdown
from quizgen.pages.markup import inline_html, portable_markdown, readable_literal
from quizgen.problem.model import ChoicePart, NumberPart, Part, options_of
from quizgen.problem.numbers import short_decimal
from quizgen.words import counted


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
        blocks_html=lambda *arguments: Markup(blocks_html(*arguments)) if arguments[0] else "",
        inline_html=lru_cache(4096)(lambda markdown: Markup(inline_html(markdown))),
        blocks_markdown=blocks_markdown,
        portable=portable_markdown,
        literal=readable_literal,
        instructions_markdown=instructions_markdown,
        instructions_html=lambda text: Markup(instructions_html(text)),
        answer_form=wording.answer_form,
        key_text=wording.key_text,
        options=options_of,
        decimal=short_decimal,
        score=wording.score_text,
        points=wording.part_points_text,
        total_points=wording.total_points_text,
    )
    environment.tests.update(
        number_part=lambda part: isinstance(part, NumberPart), choice_part=lambda part: isinstance(part, ChoicePart)
    )
    environment.globals.update(
        verdict_words=wording.VERDICT_WORDS,
        answer_rule=wording.answer_rule,
        counted=counted,
        style=_style(),
        script=script,
        answer_fields=_answer_fields,
        solved_question=_solved_question,
    )
    return environment


def _answer_fields(label: str, part: Part) -> Markup:
    """Only what is asked is passed on, so no key can reach a sheet."""
    return _question("answer_fields", label, _asked(part))


def _solved_question(label: str, part: Part) -> Markup:
    asked = _asked(part)
    if isinstance(asked, ChoicePart):
        asked = replace(asked, options=options_of(part))
    return _question("solved_question", label, asked)


def _asked(part: Part) -> Part:
    return replace(part.as_asked(), lead=())


@lru_cache(maxsize=4096)
def _question(macro: str, label: str, part: Part) -> Markup:
    """Without its numbers, a part is the same for much of a class."""
    return Markup(getattr(layout("fields.html.j2").module, macro)(label, part))


@cache
def script(name: str) -> Markup:
    return Markup((files("quizgen.pages") / "layouts" / name).read_text(encoding="utf-8"))


def _style() -> Markup:
    """The page brings its own maths font: MathML is laid out wrongly without one."""
    layouts = files("quizgen.pages") / "layouts"
    font = b64encode((layouts / "maths.woff2").read_bytes()).decode()
    face = f'@font-face {{ font-family: "Quizgen Maths"; src: url(data:font/woff2;base64,{font}); }}\n'
    return Markup(face + (layouts / "page.css").read_text(encoding="utf-8"))
