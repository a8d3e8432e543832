import random
import tomllib

import pytest
from bs4 import BeautifulSoup

from quizgen.pages.instructions import instructions_markdown
from quizgen.pages.markup import block_html, mathjax_tex


def shown(text):
    return block_html(instructions_markdown(text), mathjax_tex).replace("\n", "")


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5, or $10 with a book; $5-$10 in all, $3/$4 for parts.",
        "Prices are $5 or US$ 6, in dollars ($) or thousands ($).",
        "Use flats$rent and flats$area, or $A$1:$B$2.",
        "Compute 2*3*4, a * b * c and (a)*(b)*(c). Parts marked * are hard*.",
        "Hand in *.csv or report_*.* as hw_1_final, with x_1 and _y. Name: ______",
        "<b>No</b> <script>notes()</script> &amp; [this](javascript:alert) <!-- x -->",
        r"Save it in \\server\share or C:\work.",
        "# of cases is n",
        "> 50% passes",
        r"A slip: $\frca{1}{2}$",
        "    An indented line",
    ],
)
def test_plain_text_reads_as_typed(text):
    page = BeautifulSoup(shown(text), "html.parser")
    assert ([tag.name for tag in page()], page.get_text()) == (["p"], text.strip())


@pytest.mark.parametrize(
    ("text", "html"),
    [
        (r"For $5, find $R^2_a$ and $2 \times b$.", r"<p>For $5, find \(R^2_a\) and \(2 \times b\).</p>"),
        (
            "**Do\nnot** use _a_ `lm(y ~ x*z)`",
            "<p><strong>Do<br />not</strong> use <em>a</em> <code>lm(y ~ x*z)</code></p>",
        ),
        ("**Give $n$** for \\$5", r"<p><strong>Give \(n\)</strong> for $5</p>"),
        ("Use\n$$\na\n+ b\n$$\nhere", r"<p>Use</p><p>\(\displaystyle a + b\)</p><p>here</p>"),
        ("## Rules\n> One\n> Two", "<h3>Rules</h3><blockquote><p>One<br />Two</p></blockquote>"),
        ("See [notes](https://a.example/x_1)", '<p>See <a href="https://a.example/x_1">notes</a></p>'),
        ("Run\n```r\nx <- a*b*c\n```", '<p>Run</p><pre><code class="language-r">x &lt;- a*b*c</code></pre>'),
        ("1. A\n1. B\n   1. C\n   2. D", "<ol><li>A</li><li>B<ol><li>C</li><li>D</li></ol></li></ol>"),
        (tomllib.loads(r'a = "$\beta \times \frac12 \rho$"')["a"], r"<p>\(\beta \times \frac12 \rho\)</p>"),
    ],
)
def test_markdown_and_maths_are_typeset(text, html):
    assert shown(text) == html


def test_no_mixture_of_signs_lets_html_through():
    signs = [*"`$*_\\[]()>#-\n\n  ", "```", "\n```\n", "$$", "<u>", "<u>", "a", "1. ", "](https://a.example)", "{", "}"]
    chance = random.Random(0)
    for _ in range(5000):
        text = "".join(chance.choices(signs, k=chance.randint(1, 12)))
        assert "<u>" not in block_html(instructions_markdown(text)), text
