"""Moodle XML: a category for each problem, holding a cloze question for each variant."""

import re
from base64 import b64encode
from collections.abc import Iterable
from html import escape

from quizgen.exports.job import Job
from quizgen.exports.lms_html import lms_blocks, note_html, options_html, phrase_html, prompt_html, working_html
from quizgen.exports.moodle.cloze import UNDEFINED_CODE, gap, outside_gaps, weights
from quizgen.pages.blocks import linked_files
from quizgen.pages.dialects import INLINE_STYLES, Dialect
from quizgen.pages.markup import mathjax_tex
from quizgen.pages.view import Lead, Note, Question, Section, Solved, section
from quizgen.pages.xml_files import xml_bytes
from quizgen.problem.model import Block, NumberPart, Problem
from quizgen.problem.numbers import UNDEFINED

_DIALECT = Dialect(mathjax_tex, INLINE_STYLES, links="@@PLUGINFILE@@/")
_NUMBER_RULE = (
    "<p><em>Type each number alone, as a decimal with a point, such as 0.75 or -1234.5, to the places asked or more. "
    "Do not use a fraction, a percentage or a comma: Moodle reads 1/2 as 1. "
    "Keep extra digits in your working, and round only at the end.</em></p>\n"
)
_MOST_TITLE = 100  # characters; Moodle cuts off the end of a long name, which is what tells one from another


def write(job: Job) -> list[str]:
    with job.target.open("wb") as file:
        file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n')
        file.writelines(job.each(_variant))
        file.write(b"</quiz>\n")
    return _notes(job)


def _notes(job: Job) -> list[str]:
    problems, spec = job.record.last_sheet, job.record.header.spec
    notes = [
        "In the quiz, add a random question from each category, and give it the points in the category's name.",
        "Moodle marks each part alone, so nothing is carried forward from an earlier answer.",
    ]
    if any(isinstance(part, NumberPart) and part.may_be_undefined for problem in problems for part in problem.parts):
        notes.append(
            f"Moodle's number boxes take no words, so students are told to type {UNDEFINED_CODE} for undefined."
        )
    if spec.marking.decimal_mark == ",":
        notes.append("Moodle in English reads 0,5 as 5, so students are told to use a decimal point.")
    if spec.instructions:
        notes.append("The set's instructions are left out. Put them in the quiz's description.")
    return notes


def _variant(job: Job, position: int) -> bytes:
    """Each question follows its own category entry, so the file is written without holding it all."""
    name = job.record.students[position].id
    # A path that starts with $course$ would go to another bank than the one the instructor imports into.
    top = f"top/{_title(job.record.header.spec.title).replace('/', '//')} ({job.identifier})"
    xml = []
    for number, problem in enumerate(job.sheet(position).problems, 1):
        asked, solved = (section(problem, number, f"problem{number}", solution=it) for it in (False, True))
        title = f"{number}. {_title(asked.title)}"
        category = f"{top}/{title.replace('/', '//')} ({asked.points})"
        question = _text(_question(number, problem, asked)) + _files(asked.asked_blocks, asked.stem)
        solution = _text(_solution(solved)) + _files(solved.solution_blocks, solved.stem)
        xml.append(
            f'<question type="category"><category>{_text(category)}</category></question>\n'
            f'<question type="cloze"><name>{_text(f"{title} ({name})")}</name>\n'
            f'<questiontext format="html">{question}</questiontext>\n'
            f'<generalfeedback format="html">{solution}</generalfeedback>\n'
            f"<idnumber>{job.identifier}-{number}-{position + 1}</idnumber></question>\n"
        )
    return xml_bytes("".join(xml))


def _question(number: int, problem: Problem, view: Section) -> str:
    html = [outside_gaps(lms_blocks(view.statement, view.stem, _DIALECT))]
    if any(isinstance(part, NumberPart) for part in problem.parts):
        html.append(_NUMBER_RULE)
    weighted = zip(problem.parts, weights(number, problem), strict=True)
    for item in view.items:
        if isinstance(item, Lead):
            html.append(outside_gaps(lms_blocks(item.blocks, view.stem, _DIALECT)))
        elif isinstance(item, Question):
            form = item.form.replace(f"write {UNDEFINED}", f"type {UNDEFINED_CODE} if it is {UNDEFINED}")
            html.append(outside_gaps(prompt_html(f"({item.letter})", item.prompt, form, item.points)))
            html.append(f'<div style="margin-bottom:20px">{gap(item.label, *next(weighted), problem.notes)}</div>\n')
    return "".join(html)


def _solution(view: Section) -> str:
    html = ["<h4>Worked solution</h4>\n"]
    for item in view.items:
        if isinstance(item, Solved):
            html += [
                f"<p>{phrase_html(f'**({item.question.letter})** {item.question.prompt}')}</p>\n",
                options_html(item.question.options, item.reasons) if item.reasons else "",
                working_html(item, view.stem, _DIALECT),
            ]
        elif isinstance(item, Note):
            html.append(note_html(item, view.stem, _DIALECT))
    return "".join(html)


def _title(text: str) -> str:
    """Moodle shows names as HTML. In a category's path, a slash at the start would join the one before it."""
    return escape(re.sub(r"^[/\s]+", "", text)[:_MOST_TITLE], quote=False)


def _text(content: str) -> str:
    """Outside CDATA, Moodle's parser loses the space between two tags."""
    return f"<text><![CDATA[{content.replace(']]>', ']]&gt;')}]]></text>"


def _files(blocks: Iterable[Block], stem: str) -> str:
    encoded = {name: b64encode(data).decode() for name, data in linked_files(blocks, stem).items()}
    return "".join([f'<file name="{name}" path="/" encoding="base64">{text}</file>' for name, text in encoded.items()])
