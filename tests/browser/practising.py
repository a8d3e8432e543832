"""What a student does on the practice page."""

from support import OWN_BANK, bands_of

from quizgen.practice.drills import find_drills
from quizgen.problem.formula import evaluate
from quizgen.problem.model import options_of
from quizgen.problem.numbers import Number, decimal_text


def open_topic(page, template):
    page.click(f'.topics a[href="#{template}"]')
    page.wait_for_selector("#problem")


def shown_problem(page, template, seed):
    """The problem on the page, drawn again in Python."""
    page.wait_for_selector("#problem")
    return find_drills(template, OWN_BANK, seed)[0].draw(page.evaluate("work.variant")).problem


def chain_of_answers(problem, shorten):
    """Each numeric part with the answer of a student who writes down every step that is asked for, and uses that."""
    asked = {part.step: part for part in problem.parts if bands_of(part)}
    values, typed = {}, {}
    for name, step in problem.steps.items():
        values[name] = evaluate(step.formulas[0], values) if step.formulas else step.value and Number(step.value)
        if name in asked and values[name] is not None:
            values[name] = shorten(values[name], asked[name].places)
            typed[name] = decimal_text(values[name], asked[name].places)
    return [(part, typed[name]) for name, part in asked.items() if name in typed]


def wrong_answer(part):
    return next((option.letter for option in options_of(part) if not option.right), "-987654")


def answer(page, part, typed):
    """Gives the text of the verdict."""
    row = page.locator(".part").last
    if options_of(part):
        for option in options_of(part):
            if part.kind == "multi" or option.letter == typed:
                row.locator(f'input[value="{option.letter}"]').set_checked(option.letter in typed)
    else:
        row.locator("input").fill(typed)
    row.locator("input").first.press("Enter")
    return page.locator(f'.part:has([name="{part.letter}"]) .verdict').inner_text()


def finish(page, problem):
    for part in problem.parts:
        assert "Correct" in answer(page, part, part.answer)


def start(page, template, parts_right):
    """Opens a topic and answers its first parts rightly."""
    open_topic(page, template)
    problem = shown_problem(page, template, 1)
    for part in problem.parts[:parts_right]:
        answer(page, part, part.answer)
    return problem


def to_menu(page):
    page.click(".toolbar a")
    page.wait_for_selector("#menu")


def boxes(page):
    """What is in each text box of the problem."""
    page.wait_for_selector("#problem")
    return [box.input_value() for box in page.locator("input.box").all()]
