"""The SCORM package, run in a frame under scorm-again as an LMS would run it."""

import json
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from practising import answer, finish, open_topic, shown_problem, wrong_answer

import quizgen

TWO = ["same-sample", "rank-deficient"]
LMS = """<!doctype html><link rel="icon" href="data:,"><script src="scorm12.min.js"></script>
<script>
function launch(saved, page) {
  window.API = new Scorm12API({ logLevel: 5 });
  window.errors = [];
  window.committed = null;
  if (saved) API.loadFromJSON({ cmi: saved });
  for (const name of ["LMSInitialize", "LMSGetValue", "LMSSetValue", "LMSCommit", "LMSFinish"]) {
    const call = API[name].bind(API);
    API[name] = (...values) => {
      const reply = call(...values);
      if (API.LMSGetLastError() !== "0") errors.push([name, ...values, API.LMSGetLastError()]);
      if (name === "LMSCommit") committed = JSON.parse(JSON.stringify(API.cmi));
      return reply;
    };
  }
  document.body.innerHTML = `<iframe src="${page}" style="width: 95vw; height: 90vh"></iframe>`;
}
</script><body>"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, browser):
    folder = tmp_path_factory.mktemp("lms")
    with zipfile.ZipFile(quizgen.practice_scorm(folder / "two.zip", TWO, seed=1, variants=3)) as package:
        package.extractall(folder)
    (folder / "lms.html").write_text(LMS)
    library = Path(__file__).parent / "node_modules/scorm-again/dist/scorm12.min.js"
    (folder / library.name).write_bytes(library.read_bytes())
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=(0.02,)).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def launch(tab, site, saved=None, page="index.html"):
    tab.goto(f"{site[1]}/lms.html")
    tab.evaluate("([saved, page]) => launch(saved, page)", [saved, page])
    frame = tab.query_selector("iframe").content_frame()
    frame.wait_for_selector("#menu")
    return frame


def leave(tab):
    """What the LMS would give back at the next launch."""
    tab.evaluate("document.querySelector('iframe').remove()")
    assert tab.evaluate("[API.isTerminated(), errors]") == [True, []]
    cmi = tab.evaluate("committed")
    assert cmi["core"]["exit"] == "suspend"
    return {"suspend_data": cmi["suspend_data"], "core": {key: cmi["core"][key] for key in ("score", "lesson_status")}}


def test_score_is_a_percentage_that_survives_leaving_and_never_falls(tab, site):
    frame = launch(tab, site)
    open_topic(frame, "rank-deficient")
    finish(frame, shown_problem(frame, "rank-deficient", 1))
    frame.click("#ending a")
    open_topic(frame, "same-sample")
    problem = shown_problem(frame, "same-sample", 1)
    first, second, *rest = problem.parts
    answer(frame, first, first.answer)
    answer(frame, second, wrong_answer(second))
    saved = leave(tab)
    points = [float(part.points) for part in problem.parts]
    assert float(saved["core"]["score"]["raw"]) == pytest.approx(50 + 50 * points[0] / sum(points), abs=0.011)
    assert (saved["core"]["score"]["max"], saved["core"]["lesson_status"]) == ("100", "incomplete")
    assert tab.evaluate("localStorage.length") == 0  # the next student at this computer starts afresh

    frame = launch(tab, site, saved)
    open_topic(frame, "same-sample")
    assert shown_problem(frame, "same-sample", 1) == problem
    for part in (second, *rest):  # leaving has not wiped out the wrong answer
        answer(frame, part, part.answer)
    frame.click("#ending .another")
    frame.wait_for_selector("#ending", state="hidden")
    answer(frame, first, wrong_answer(first))
    saved = leave(tab)
    assert float(saved["core"]["score"]["raw"]) == pytest.approx(100 - 50 * points[1] / sum(points), abs=0.011)
    assert saved["core"]["lesson_status"] == "completed"


def test_a_grade_is_kept_when_the_saved_progress_is_lost(tab, site):
    frame = launch(
        tab, site, {"suspend_data": "{spoilt", "core": {"score": {"raw": "80"}, "lesson_status": "completed"}}
    )
    open_topic(frame, "same-sample")
    core = leave(tab)["core"]
    assert (core["score"]["raw"], core["lesson_status"]) == ("80", "completed")


def test_the_student_is_told_when_the_score_is_not_recorded(tab, site):
    frame = launch(tab, site)
    tab.evaluate("() => { window.commit = API.LMSCommit; API.LMSCommit = () => 'false' }")
    open_topic(frame, "same-sample")
    assert "did not save" in frame.inner_text("#notice")
    tab.evaluate("() => { API.LMSCommit = commit }")
    part = shown_problem(frame, "same-sample", 1).parts[0]
    answer(frame, part, part.answer)
    assert frame.is_hidden("#notice")

    tab.goto(f"{site[1]}/index.html")
    assert "not being recorded" in tab.inner_text("#notice")


def test_the_most_topics_fit_in_suspend_data(tab, site):
    frame = launch(tab, site)
    frame.evaluate(
        """() => {
          API = { LMSInitialize: () => "true", LMSGetValue: () => "", LMSCommit: () => "true", LMSFinish() {},
                  LMSSetValue: parent.API.LMSSetValue };
          const topics = Array.from({ length: 100 }, (_, i) => (0xf0000000 + i).toString(16));
          const many = openProgress(document.body.dataset, topics, () => {});
          for (const topic of topics) {
            many.record({ topic, variant: 199, results: "L".repeat(26), missed: false }, 200 / 3, true);
          }
        }"""
    )
    saved = tab.evaluate("API.cmi.suspend_data")
    assert tab.evaluate("errors") == []
    assert len(json.loads(saved)["topics"]) == 100
    assert len(saved) <= 4096
