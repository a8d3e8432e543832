"""The web application. Every address holds a secret, and none names a file."""

from hmac import compare_digest
from typing import Annotated, TypeVar

import msgspec
from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from quizgen.errors import QuizgenError
from quizgen.server import views
from quizgen.server.classroom import Classroom, LiveSet, log
from quizgen.server.live_results import DOWNLOADS, REPORT, LiveResults
from quizgen.sets.server_store import INSTRUCTOR

LARGEST_BODY = 4096
T = TypeVar("T")

_STATUS = {"saved": 200, "confirm": 409, "refused": 409, "unreadable": 422}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": views.NOTHING_ALLOWED,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex, nofollow",
}


class _Answer(msgspec.Struct, forbid_unknown_fields=True):
    part: str
    answer: str
    attempt: Annotated[int, msgspec.Meta(ge=1)]
    skip: bool = False  # the student agrees to give up the open parts before this one


class _SolutionWanted(msgspec.Struct, forbid_unknown_fields=True):
    problem: Annotated[int, msgspec.Meta(ge=1)]


def create_app(live: LiveSet) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY
    app.url_map.merge_slashes = False
    app.after_request(_with_headers)
    app.register_error_handler(Exception, _failure)
    results = LiveResults()

    def student_at(token: str) -> tuple[Classroom, int]:
        classroom = live.current()
        if (position := classroom.positions.get(token)) is None:
            abort(404)
        return classroom, position

    @app.get("/s/<token>")
    def sheet(token: str) -> Response:
        return _page(views.sheet_page(*student_at(token)))

    @app.post("/s/<token>/answer")
    def answer(token: str) -> Response:
        classroom, position = student_at(token)
        sent = _body(_Answer)
        if sent.part not in classroom.record.labels:
            abort(400)
        reply, standing = classroom.submit(position, sent.part, sent.answer.strip(), sent.attempt, sent.skip)
        return _json(views.changes(standing, sent.part, reply), _STATUS[reply.outcome])

    @app.post("/s/<token>/solution")
    def solution(token: str) -> Response:
        classroom, position = student_at(token)
        number = _body(_SolutionWanted).problem
        if number > len(classroom.record.last_sheet):
            abort(400)
        standing = classroom.open_solution(position, number)
        return _json(views.changes(standing), 200 if standing.shows_solution else 403)

    @app.get("/instructor/<token>")
    @app.get("/instructor/<token>/<download>")
    def instructor(token: str, download: str = "") -> Response:
        classroom = live.current()
        if not compare_digest(token.encode(), classroom.tokens[INSTRUCTOR].encode()):
            abort(404)
        if download and download not in DOWNLOADS:
            abort(404)
        try:
            data = results.file(classroom, download or REPORT)
        except QuizgenError as error:
            return _text(str(error), 503)
        if not download:
            return _page(views.instructor_page(classroom, data.decode(), token))
        return Response(data, mimetype="text/csv", headers={"Content-Disposition": f"attachment; filename={download}"})

    return app


def _body(shape: type[T]) -> T:
    try:
        return msgspec.json.decode(request.get_data(), type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError):
        abort(400)


def _page(html: str) -> Response:
    return Response(html, headers={"Content-Security-Policy": views.policy(html)})


def _json(content: object, status: int) -> Response:
    return Response(msgspec.json.encode(content), status, mimetype="application/json")


def _text(text: str, status: int) -> Response:
    return Response(f"{text}\n", status, mimetype="text/plain")


def _with_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _failure(error: Exception) -> Response:
    """In place of Flask's own handler, which logs the address."""
    if isinstance(error, HTTPException):
        advice = " Check that you have the whole of your link." * (error.code == 404)
        return _text(f"{error.name}.{advice}", error.code or 400)
    log.error("A request failed: %s", error, exc_info=None if isinstance(error, QuizgenError) else error)
    return _text("The server could not do that. Try again, and tell your instructor if it goes on.", 503)
