"""One student's sheet, solution and key, each as a call of a function in pdf.typ."""

from quizgen.exports.typst_blocks import array, blocks, markup
from quizgen.exports.typst_maths import string
from quizgen.pages.sheets import Sheet
from quizgen.pages.wording import answer_form, key_text, part_points_text, total_points_text
from quizgen.problem.model import Figure, Option, Part, Table, labelled_parts, options_of

_LONGEST_KEPT_WHOLE = 1500  # characters of source: a worked part as short as this is not split between pages


def sheet_source(sheet: Sheet, *, solution: bool) -> str:
    calls = []
    if not solution:
        paragraphs = [array(map(string, paragraph.splitlines())) for paragraph in sheet.paragraphs]
        calls.append(f"introduction({array(paragraphs)}, {string(sheet.answer_rule)})")
    for number, problem in enumerate(sheet.problems, 1):
        stem = sheet.stem(number)
        if number > 1 and not solution:
            calls.append("pagebreak()")  # keeps a problem's data beside its questions
        calls.append(f"problem({string(f'{number}. {problem.title}')}, {string(total_points_text(problem.parts))})")
        calls.append(blocks(problem.statement, stem))
        for part in problem.parts:
            if part.lead:
                calls.append(f"lead({blocks(part.lead, stem)})")
            calls.append(_part(f"{number}{part.letter}", part, stem, solution))
        for title, content in (("What it means", problem.meaning), ("The trap", problem.trap)):
            if solution and content:
                calls.append(f"note({string(title)}, {blocks(content, stem)})")
    heading = ", ".join(map(string, (sheet.title, sheet.name, sheet.student, total_points_text(sheet.parts))))
    return f"#booklet({heading}, solution: {_boolean(solution)}, {{\n" + "\n".join(calls) + "\n})\n"


def key_source(sheet: Sheet) -> str:
    answers = [
        f"({string(label)}, {string(part.shown(part.answer))})" for label, _, part in labelled_parts(sheet.problems)
    ]
    return f"#key({string(sheet.name)}, {string(sheet.student)}, {array(answers)})\n"


def key_pages(keys: list[str]) -> str:
    return f"#key-pages[{''.join(keys)}]"


def _part(label: str, part: Part, stem: str, solution: bool) -> str:
    form = string(f"{answer_form(part)} · {part_points_text(part)}")
    options = array([_option(option, solution) for option in options_of(part)])
    asked = f"{string(label)}, {markup(part.prompt)}, {form}, {options}"
    if solution:
        worked = f"{asked}, {blocks(part.working, stem)}, {markup(key_text(part))}"
        is_long = len(worked) > _LONGEST_KEPT_WHOLE or any(isinstance(block, Table | Figure) for block in part.working)
        return f"solved({worked}, {_boolean(is_long)})"
    # The room depends only on the kind of answer: the length of the working could give the case away.
    return f"question({asked}, {string(part.kind)})"


def _boolean(value: bool) -> str:
    return "true" if value else "false"


def _option(option: Option, solution: bool) -> str:
    why = [string("Yes." if option.right else "No."), markup(option.reason)] if solution and option.reason else []
    return array([string(option.letter), markup(option.text), *why])
