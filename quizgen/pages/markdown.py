"""A sheet or a solution as Markdown that GitHub and pandoc both read."""

from typing import assert_never

from quizgen.pages.blocks import blocks_markdown
from quizgen.pages.markup import portable_markdown, readable_literal
from quizgen.pages.view import Item, JudgedOption, Lead, Note, Question, SheetView, Solved


def sheet_markdown(view: SheetView) -> str:
    name = f"**{readable_literal(view.name)}** · " if view.name else ""
    markdown = [
        f"# {readable_literal(view.title)}\n\n{name}ID {readable_literal(view.student)} · {view.points}\n\n",
        blocks_markdown(view.instructions, ""),
        f"{view.rule}\n\n" if view.rule else "",
        blocks_markdown(view.conventions, ""),
    ]
    for section in view.sections:
        markdown.append(f"## {section.number}. {readable_literal(section.title)} ({section.points})\n\n")
        markdown.append(blocks_markdown(section.statement, section.stem))
        markdown += [_item(item, section.stem) for item in section.items]
    return "".join(markdown)


def _item(item: Item, stem: str) -> str:
    match item:
        case Lead():
            return blocks_markdown(item.blocks, stem)
        case Question():
            return _question(item, [_option(*option) for option in item.options]) + "Answer: ____________\n\n"
        case Solved():
            asked = _question(item.question, list(map(_judged_option, item.options)))
            answer = f"**Answer:** {portable_markdown(item.answer)}\n\n" if item.answer else ""
            return asked + blocks_markdown(item.working, stem) + answer
        case Note():
            return f"### {item.title}\n\n{blocks_markdown(item.blocks, stem)}"
        case _:
            assert_never(item)


def _question(question: Question, options: list[str]) -> str:
    asked = f"**{question.label}.** {portable_markdown(question.prompt)} *({question.form}; {question.points})*\n\n"
    return asked + "\n".join(options) + "\n\n" if options else asked


def _option(letter: str, text: str) -> str:
    return f"- **({letter})** {portable_markdown(text)}"


def _judged_option(option: JudgedOption) -> str:
    reason = f" **{option.verdict}** {portable_markdown(option.reason)}" if option.reason else ""
    return _option(option.letter, option.text) + reason
