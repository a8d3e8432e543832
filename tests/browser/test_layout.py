"""No number is cut off, on any screen or on paper, and maths sits well in prose."""

import re
from io import BytesIO
from unicodedata import normalize

import pytest
from layouts import FIND_CUT_OFF, assert_nothing_hidden, every_case, page_file, page_stating
from pypdf import PdfReader

import quizgen
from quizgen.pages.blocks import blocks_html
from quizgen.problem.model import Table, Text

PHONES = (340, 390)
DESKTOP = 1120  # the narrowest at which the practice page has two columns
PAPER = 657  # A4, less its margins


def cut_off(tab, width, media="screen"):
    tab.emulate_media(media=media)
    tab.set_viewport_size({"width": width, "height": 800})
    return tab.evaluate(FIND_CUT_OFF)


def show(tab, folder, *statement):
    tab.goto(page_stating(folder, *statement).as_uri())


def data(rows, columns):
    header = tuple(f"x{column}" for column in range(columns))
    cells = tuple(tuple(f"{row + 1000}.{column + 10}" for column in range(columns)) for row in range(rows))
    return Table(header, cells, "r" * columns, csv_header=header, literal=True)


def printed_text(tab):
    text = " ".join(page.extract_text() for page in PdfReader(BytesIO(tab.pdf(format="A4"))).pages)
    return " ".join(normalize("NFKC", text).split())


@pytest.mark.parametrize("solution", [False, True], ids=["sheet", "solution"])
def test_no_template_has_a_number_cut_off(tab, tmp_path, solution):
    tab.goto(page_file(tmp_path, every_case(), solution=solution).as_uri())
    for width in (*PHONES, DESKTOP):
        assert_nothing_hidden(cut_off(tab, width))
    assert cut_off(tab, PAPER, "print") == []


def test_no_statement_is_cut_off_on_the_practice_page(tab, tmp_path):
    tab.goto(quizgen.practice_page(tmp_path / "practice.html", "same-sample", variants=1).as_uri())
    tab.wait_for_selector("#statement table")
    statements = "".join(blocks_html(problem.statement) for problem in every_case())
    tab.locator("#statement").evaluate("(statement, html) => { statement.innerHTML = html; }", statements)
    for width in (*PHONES, DESKTOP):
        assert_nothing_hidden(cut_off(tab, width))
    assert cut_off(tab, PAPER, "print") == []


def test_a_wide_table_fades_until_its_end_is_in_view(tab, tmp_path, assert_accessible):
    show(tab, tmp_path, data(3, 14))
    assert {number["announced"] for number in cut_off(tab, PHONES[0])} == {True}
    assert_accessible(tab)
    mask = "getComputedStyle(document.querySelector('.table')).maskImage"
    assert "gradient" in tab.evaluate(mask)
    tab.locator(".table").evaluate("table => { table.scrollLeft = table.scrollWidth; }")
    tab.wait_for_function(f"{mask} === 'none'")


def test_long_and_wide_data_print_whole(tab, tmp_path):
    table = data(60, 14)
    show(tab, tmp_path, table)
    assert tab.locator(".table tbody tr:visible").count() == 9
    assert tab.get_by_text("the first 8 of 60 rows").is_visible()
    printed = printed_text(tab)
    assert re.findall(r"\d{4}\.\d\d", printed) == [cell for row in table.rows for cell in row]
    assert "first 8" not in printed
    assert cut_off(tab, PAPER, "print") == []


def test_data_too_long_to_print_say_so_on_paper(tab, tmp_path):
    show(tab, tmp_path, data(500, 2))
    assert "These are the first 8 of 500 rows. The CSV file has them all." in printed_text(tab)


def test_punctuation_stays_on_the_line_of_its_maths(tab, tmp_path):
    show(tab, tmp_path, Text(r"See ($R^2$) and $\hat{y} = 155 - 1.3 x_1 - 2.3 x_2$."))
    parted = tab.locator(".statement p").evaluate("""paragraph => {
        const middle = (node, start) => {
            const range = new Range();
            range.selectNodeContents(node);
            if (start !== undefined) range.setStart(node, start), range.setEnd(node, start + 1);
            const { top, bottom } = range.getBoundingClientRect();
            return (top + bottom) / 2;
        };
        const maths = [...paragraph.querySelectorAll("math")], first = maths[0], last = maths.at(-1), widths = [];
        for (let width = 20; width < 400; width += 2) {
            paragraph.style.width = `${width}px`;
            const pairs = [[first, first.previousSibling, first.previousSibling.length - 1],
                           [first, first.nextSibling, 0], [last, last.nextSibling, 0]];
            const isParted = ([formula, ...mark]) => Math.abs(middle(formula) - middle(...mark)) > 12;
            if (pairs.some(isParted)) widths.push(width);
        }
        return widths;
    }""")
    assert parted == []


def test_maths_has_the_letters_and_digits_of_the_text(tab, tmp_path):
    show(tab, tmp_path, Text(r"[RSS](#) *y* [122.05](#) and $\mathrm{RSS} y 122.05$"))
    tab.evaluate("document.fonts.ready")
    width = "node => (range = new Range(), range.selectNodeContents(node), range.getBoundingClientRect().width)"
    text, maths = ([node.evaluate(width) for node in tab.locator(tags).all()] for tags in ("p > :is(a, em)", "mi, mn"))
    assert maths == pytest.approx(text, abs=0.5)
    assert tab.locator("mi", has_text="y").evaluate("node => getComputedStyle(node).fontStyle") == "italic"


def test_a_root_of_one_letter_sits_on_the_line_with_no_gap_after_it(tab, tmp_path):
    show(tab, tmp_path, Text(r"In $\sqrt{y}$, so"))
    tab.evaluate("document.fonts.ready")
    formula, root, letter = (tab.locator(name).bounding_box() for name in ("math", "msqrt", "mi"))
    assert formula["x"] + formula["width"] - letter["x"] - letter["width"] < 3
    assert root["y"] + root["height"] - letter["y"] - letter["height"] < 3
