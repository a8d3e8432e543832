import base64
import json
import random
import re
import shutil
import subprocess
import zlib
from urllib.parse import unquote

import pyromark
import pytest
from renew import made_files
from support import ROOT, THREE, drawn, page

import quizgen
from quizgen.authoring.bank import Bank
from quizgen.pages.line_breaks import terms
from quizgen.pages.markup import page_mathml
from quizgen.pages.skeletons import by_skeleton


def test_html_needs_no_other_file_and_brings_its_font(issued):
    html = (issued / "instructor/solutions/007.html").read_text(encoding="utf-8")
    assert all(address.startswith("data:") for address in re.findall(r'(?:href="|src="|url\()([^")]*)', html))
    assert base64.b64decode(re.search(r"font/woff2;base64,([^)]*)", html)[1]).startswith(b"wOF2")
    assert "<math>" in html
    assert "$" not in html


def test_the_class_page_names_nobody(tmp_path):
    quizgen.generate(THREE, students=2, seed="class", out=tmp_path, formats=["html"])
    html = (tmp_path / "class.html").read_text(encoding="utf-8")
    (pack,) = json.loads(re.search(r'type="application/json">(.*?)</script>', html)[1])["packs"]
    sheets = zlib.decompress(base64.b64decode(pack)).decode()
    assert sheets.count('<section class="problem">') == 6
    assert "s001" not in html + sheets


def test_the_csv_offered_is_the_table_shown(tmp_path):
    issued = quizgen.generate(["missing-cases"] * 2, students=1, seed="csv", out=tmp_path).directory
    html, markdown = ((issued / f"students/s001.{end}").read_text(encoding="utf-8") for end in ("html", "md"))
    files = [(issued / "students" / name).read_text() for name in re.findall(r"\(CSV\)\]\((.*)\)", markdown)]
    assert [unquote(link) for link in re.findall(r'href="data:text/csv,([^"]*)"', html)] == files
    assert len(files) == 2
    assert all(f"| {row.replace(',', ' | ')} |" in markdown for text in files for row in text.splitlines()[1:])


@pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")
@pytest.mark.parametrize("reader", ["markdown", "gfm+tex_math_dollars"])
def test_pandoc_reads_every_formula_and_table(reader):
    markdown = "\n".join(page(problem, solution=True) for id in Bank().ids for problem in drawn(id, 3))
    command = ["pandoc", "--from", reader, "--mathml", "--fail-if-warnings"]
    html = subprocess.run(command, input=markdown, capture_output=True, encoding="utf-8", check=True).stdout
    assert "$" not in html
    assert html.count("<table") == len(re.findall(r"^\| :?---", markdown, re.MULTILINE))


def test_the_committed_samples_are_current():
    for name, data in made_files().items():
        assert (ROOT / name).read_bytes() == data, f"{name} is out of date: run python tests/renew.py"


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        ("1 - R^2 = 0.25", ["1 - R^2 = 0.25"]),
        (
            r"(1000 - 1) \times \frac{20 + 3}{4} + 5000.25",
            ["(1000 - 1) ", r"{}\times \frac{20 + 3}{4} ", "{}+ 5000.25"],
        ),
        (r"\left[1000 + 2000\right] - \{3000\} + 4", [r"\left[1000 + 2000\right] ", r"{}- \{3000\} ", "{}+ 4"]),
        (r"\min(19188, 21804, 22306.25)", [r"\min(19188, {}", "21804, {}", "22306.25)"]),
        ("2 - (0.17 + 0.32 + 0.65 + 0.2)", ["2 ", "{}- (0.17 ", "{}+ 0.32 ", "{}+ 0.65 ", "{}+ 0.2)"]),
        (r"10000 + 20000 \over 30000 + 4", [r"10000 + 20000 \over 30000 + 4"]),
    ],
)
def test_a_long_formula_is_split_only_between_its_outermost_terms_or_in_a_long_sum(tex, expected):
    assert terms(tex) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Of # cases, #.#% have $R^#_{#} = \\frac{#}{#}$#.",
        "$\\frac## + x^# + \\mathbf{#} \\hspace{#em} y$",
        "$#.# + # - #.# \\times # + # = #$, so",
        "#. A list",
        "Steps:\n#. first\n#. second",
        "[page #](https://example.org/#) and &frac#; <h#>",
        "#, #, #, #, #, #, #, #, #, # and #",
    ],
)
def test_texts_that_share_a_skeleton_come_out_as_each_would_alone(text):
    def convert(markdown):
        return re.sub(r"\$(.*?)\$", lambda maths: page_mathml(maths[1]), pyromark.html(markdown))

    fast, chance = by_skeleton(convert), random.Random(1)
    for _ in range(200):
        numbered = re.sub("#", lambda _: chance.choice(["1", "2", "7", "12", "34", "90"]), text)
        assert fast(numbered) == convert(numbered)
