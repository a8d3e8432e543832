"""What the practice page keeps in the browser."""

import json

import pytest
from practising import answer, boxes, finish, open_topic, shown_problem, start, to_menu, wrong_answer

import quizgen

TWO = ["same-sample", "different-samples"]


@pytest.fixture(scope="module")
def address(tmp_path_factory, browser):
    return quizgen.practice_page(tmp_path_factory.mktemp("two") / "two.html", TWO, seed=1, variants=3).as_uri()


def test_a_problem_under_way_outlasts_another_topic_back_and_a_reload(tab, address):
    tab.goto(address)
    problem = start(tab, "same-sample", 1)
    first, second, third, *_ = problem.parts
    answer(tab, second, f"{2 * int(second.answer)}/2")
    answer(tab, third, wrong_answer(third))
    tab.fill("#answer-c", "0.4")
    typed = [first.answer, f"{2 * int(second.answer)}/2", "0.4"]

    to_menu(tab)
    start(tab, "different-samples", 0)
    tab.go_back()
    tab.wait_for_selector("#menu")
    menu = tab.locator(".topics a").all_inner_texts()
    tab.go_back()
    assert boxes(tab) == typed
    tab.reload()
    assert (boxes(tab), shown_problem(tab, "same-sample", 1)) == (typed, problem)
    assert tab.locator(".box-state").last.inner_text() == "Not checked yet"
    assert "Under way, at part 3" in menu[0] and "Under way" not in menu[1]

    for part in problem.parts[2:]:  # the wrong answer still counts
        answer(tab, part, part.answer)
    assert tab.inner_text("#result").startswith(f"{len(problem.parts) - 1} of")
    to_menu(tab)
    assert "Under way" not in tab.inner_text("#menu")


def test_work_is_discarded_only_if_the_student_agrees(tab, address):
    tab.goto(address)
    problem = start(tab, "same-sample", 2)
    score, typed = tab.inner_text("#score"), boxes(tab)
    for button in (".toolbar .another", "#clear"):
        tab.once("dialog", lambda question: question.dismiss())
        tab.press(button, "Enter")
        tab.wait_for_timeout(50)
        assert boxes(tab) == typed

    tab.on("dialog", lambda question: question.accept())
    tab.press(".toolbar .another", "Enter")
    assert (boxes(tab), tab.inner_text("#score")) == ([""], score)
    assert shown_problem(tab, "same-sample", 1) != problem
    tab.fill("#answer-a", "12")
    tab.press("#clear", "Enter")
    tab.reload()
    assert (boxes(tab), tab.inner_text("#score")) == ([""], "0%")


def test_an_older_tab_follows_the_newer_one(tab, address):
    tab.goto(address)
    first, second, *_ = start(tab, "same-sample", 0).parts
    newer = tab.context.new_page()
    newer.goto(address)
    finish(newer, start(newer, "different-samples", 0))
    to_menu(newer)
    open_topic(newer, "same-sample")
    answer(newer, first, first.answer)
    answer(newer, second, wrong_answer(second))

    tab.wait_for_selector(".verdict.incorrect", timeout=3000)
    assert boxes(tab) == [first.answer, wrong_answer(second)]
    answer(tab, second, second.answer)
    newer.wait_for_selector("#answer-c")
    to_menu(tab)
    assert tab.inner_text('[href="#different-samples"] .standing') == "✓ 100%"


def test_a_page_with_new_numbers_keeps_the_scores_and_leaves_the_old_pages_work(tab, address, tmp_path):
    tab.goto(address)
    start(tab, "same-sample", 2)
    score, typed = tab.inner_text("#score"), boxes(tab)
    tab.goto(quizgen.practice_page(tmp_path / "new.html", TWO, seed=2, variants=1).as_uri() + "#same-sample")
    assert (boxes(tab), tab.inner_text("#score")) == ([""], score)
    tab.goto(f"{address}#same-sample")
    assert boxes(tab) == typed


def test_progress_that_the_first_release_saved_opens(tab, address):
    tab.goto(address)
    # As it stored them for these two templates.
    saved = {"edition": "0badcafe", "topics": {"c2a13dcd": [100, 1, 2]}, "work": None}
    tab.evaluate("(text) => localStorage.setItem('quizgen-practice-fa7ea8d5', text)", json.dumps(saved))
    tab.reload()
    start(tab, "same-sample", 1)
    assert tab.inner_text("#score") == "50%"


def test_it_works_when_storage_is_refused(tab, address):
    tab.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error('refused') } })")
    tab.goto(address)
    problem = start(tab, "different-samples", 1)
    to_menu(tab)
    open_topic(tab, "different-samples")
    for part in problem.parts[1:]:
        answer(tab, part, part.answer)
    assert tab.inner_text("#score") == "50%"
    assert "will not save" in tab.inner_text("#notice")
