"""The server's pages in Chromium, at phone width."""

import pytest
from support import key_of, read_csv, write_csv
from test_server_support import FUTURE, PAST, instructor_link, links_of, running

import quizgen

NAME = '<img src=x onerror="alert(1)"></style>'


@pytest.fixture
def served(tmp_path):
    roster = write_csv(tmp_path / "roster.csv", [["id", "name"], ["007", NAME]])

    def issue(closes):
        spec = quizgen.SetSpec((quizgen.ProblemSpec("same-sample"),), server=quizgen.ServerOptions(closes=closes))
        return quizgen.generate(spec, roster=roster, seed="1", out=tmp_path / "set").directory

    out = issue(FUTURE)
    with running(out):
        yield out, issue


@pytest.fixture
def page(tab):
    blocked = []
    tab.on("console", lambda message: "Content Security Policy" in message.text and blocked.append(message.text))
    yield tab
    assert blocked == []


def wait_for(page, part, text):
    page.locator(f"#status-{part}:focus", has_text=text).wait_for()


def tab_to(page, selector):
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.locator(f"{selector}:focus").count():
            return
    pytest.fail(f"Tab never reaches {selector}")


def test_a_student_works_by_keyboard_and_the_instructor_sees_it(served, page, assert_accessible):
    out, issue = served
    key, keys = key_of(out)["007"], page.keyboard
    page.goto(links_of(out)["007"])
    assert page.inner_text(".who b") == NAME

    tab_to(page, "#answer-1a")
    for typed, told in (("<b>x</b>", "no try is used"), ("901", "2 tries left"), (key["1a"], "Correct")):
        keys.type(typed + "\n")
        wait_for(page, "1a", told)
        if told != "Correct":
            keys.press("Shift+Tab")
            keys.press("Shift+Tab")
    keys.press("Tab")
    keys.type(key["1b"] + "\n")
    wait_for(page, "1b", "Correct")

    tab_to(page, "#part-1k input")
    for letter in page.locator("#part-1k input").evaluate_all("boxes => boxes.map(box => box.value)"):
        if letter in key["1k"].split(", "):
            keys.press("Space")
        keys.press("Tab")
    keys.press("Enter")
    wait_for(page, "1k", "cannot come back to 1c")
    assert_accessible(page)
    keys.press("Tab")
    keys.press("Enter")
    wait_for(page, "1k", "Correct")
    assert page.is_disabled("#answer-1c")

    issue(PAST)
    page.reload()
    assert page.input_value("#answer-1a") == key["1a"]
    assert page.locator("#part-1k :checked").count() == len(key["1k"].split(", "))
    tab_to(page, "#ending-1 button")
    keys.press("Enter")
    wait_for(page, "1a", f"Answer: {key['1a']}")
    assert_accessible(page)

    page.goto(instructor_link(out))
    assert_accessible(page)
    with page.expect_download() as download:
        page.click("text=grades.csv")
    assert [(row["student"], row["points"]) for row in read_csv(download.value.path())] == [("007", "3")]


def test_an_answer_whose_reply_is_lost_is_sent_again_for_nothing(served, page):
    page.goto(links_of(served[0])["007"])

    def lose_reply(route):
        route.fetch()
        route.abort()

    page.route("**/answer", lose_reply, times=1)
    page.fill("#answer-1a", "901")
    page.click("#part-1a .send")
    page.get_by_role("alert").filter(has_text="did not confirm").wait_for()
    page.click("#part-1a .send")
    wait_for(page, "1a", "2 tries left")


def test_no_other_script_can_run(served, tab):
    tab.goto(links_of(served[0])["007"])
    tab.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = true'}))")
    assert tab.evaluate("window.ran") is None
