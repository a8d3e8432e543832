import re
from html import unescape

import pytest
import typst

from quizgen.pages.figures import TYPST_FONTS, figure_svg
from quizgen.problem.model import Figure, Series

TITLES = [
    "systolic blood pressure (mmHg) minus 132",
    "resale price (hundreds of euros) of a used car, less the price of the cheapest car at the airport branch",
    "MEAN_WEEKLY_HOUSEHOLD_INCOME_BEFORE_HOUSING_COSTS_AND_TAX",
    "W" * 60,
    "a very long title " * 20 + "& its end",
]


def svg_of(title):
    return figure_svg(Figure("", title, title, (Series("", "dots", ((0, 0), (1, 1))),)), TYPST_FONTS)


def picture(svg, fonts):
    """With a margin, in which whatever overflows the figure would show."""
    wider = re.sub(r'viewBox="[^"]*"', 'viewBox="-100 -100 640 520"', svg).replace(TYPST_FONTS, fonts)
    page = b'#set page(width: auto, height: auto)\n#image(bytes(sys.inputs.svg), format: "svg")'
    return typst.compile(page, format="png", ppi=72, ignore_system_fonts=True, sys_inputs={"svg": wider})


@pytest.mark.parametrize("title", TITLES)
def test_a_long_axis_title_is_whole_and_inside_the_figure(title):
    svg = svg_of(title)
    written = unescape("".join(re.findall(r">([^<]+)</text>", svg)))
    assert written.replace(" ", "").endswith(2 * title.replace(" ", ""))
    blank = svg.replace("</svg>", re.search(r"<rect[^>]*>", svg)[0] + "</svg>")
    without_text = re.sub(r"<text.*?</text>", "", blank)
    for fonts in (TYPST_FONTS, "New Computer Modern"):
        assert picture(svg, fonts) != picture(re.sub(r"<text.*?</text>", "", svg), fonts)
        assert picture(blank, fonts) == picture(without_text, fonts)
