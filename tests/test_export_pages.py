"""Read the html and markdown exports back, and compare them with the record."""

import re

import pyromark
import pytest
from bs4 import BeautifulSoup
from export_sets import AWKWARD, SOURCES, awkward_set, whole_bank
from lms_pages import assert_shows, emoticons
from support import snapshot

import quizgen
from quizgen.problem.model import shown_blocks

SUFFIXES = {"html": "html", "markdown": "md"}
# What both Canvas's and Moodle's filters keep.
TAGS = "a blockquote br code div em h2 h3 h4 img li ol p pre span strong table tbody td th thead tr ul"
ATTRIBUTES = "alt border class href scope src style width"
STYLES = "border-collapse line-height list-style-type margin max-width padding text-align"


def as_html(data, format):
    """An LMS's Markdown has tables, but no maths."""
    text = data.decode()
    return text if format == "html" else pyromark.html(text, options=pyromark.Options.ENABLE_TABLES)


@pytest.fixture(scope="module", params=SUFFIXES)
def bank(request, tmp_path_factory):
    record = whole_bank(tmp_path_factory.getbasetemp())
    return request.param, record, quizgen.export(record.folder.root, request.param, variants=2).path


@pytest.fixture(scope="module")
def sections(bank):
    """By source: a problem, whether this is its solution, its part of the page, and the files beside that page."""
    format, record, path = bank
    found = {source: [] for source in SOURCES}
    for folder in ("problems", "solutions"):
        files = snapshot(path / folder)
        for position in range(2):
            html = as_html(files[f"{record.students[position].file_stem}.{SUFFIXES[format]}"], format)
            pieces = re.split(r"<h[23]>\d+\. ", html)[1:]
            for source, problem, piece in zip(SOURCES, record.problems(position), pieces, strict=True):
                found[source].append((problem, folder == "solutions", BeautifulSoup(piece, "html.parser"), files))
    return found


@pytest.mark.parametrize("source", SOURCES)
def test_pages_keep_their_tables_maths_figures_and_data(sections, source):
    for problem, solution, page, files in sections[source]:
        assert_shows(page, shown_blocks(problem, solution=solution), files)
        text = page.get_text()
        assert len(re.findall(r"^\d+[a-z]\. ", text, re.MULTILINE)) == len(problem.parts)
        assert all(f"({option.letter}) " in text for part in problem.parts for option in part.options)
        answers = re.findall(r"Answer: ([^_].*)", text.replace("−", "-"))
        assert len(answers) == len(problem.parts) * solution
        for part, answer in zip(problem.parts, answers, strict=False):
            assert answer.startswith(f"({part.answer[0]})" if part.options else part.answer)


def test_students_get_no_file_that_only_a_solution_uses(bank):
    format, _, path = bank
    files = snapshot(path / "problems")
    pages = {name: as_html(data, format) for name, data in files.items() if name.endswith(f".{SUFFIXES[format]}")}
    assert len(pages) == 2
    assert set(files) == {*pages, *re.findall(r'(?:href|src)="([^"]*)"', "".join(pages.values()))}


@pytest.mark.parametrize("bank", ["html"], indirect=True)
def test_html_uses_only_what_the_filters_keep(bank):
    page = BeautifulSoup((bank[2] / "solutions/s001.html").read_text(encoding="ascii"), "html.parser")
    assert {tag.name for tag in page()} <= set(TAGS.split())
    assert {name for tag in page() for name in tag.attrs} <= set(ATTRIBUTES.split())
    assert {name for tag in page() for name in re.findall(r"([\w-]+):", tag.get("style", ""))} <= set(STYLES.split())
    assert {image["src"][-4:] for image in page("img")} == {".png"}
    assert not emoticons(page)


@pytest.mark.parametrize("format", SUFFIXES)
def test_an_instructors_text_stays_text(tmp_path, format):
    path = quizgen.export(awkward_set(tmp_path).folder.root, format).path / f"problems/s001.{SUFFIXES[format]}"
    page = BeautifulSoup(as_html(path.read_bytes(), format), "html.parser")
    assert page.get_text().count(AWKWARD) == 10  # two titles, the instructions, what the data are about, six cells
    # Moodle's Markdown leaves a backslash before these in place, so that \<b> would be a tag.
    assert not re.search(r"\\[<&$~=@^]", path.read_text(encoding="utf-8"))
