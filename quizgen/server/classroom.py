"""The set that is being served, kept up to date with its folder."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from threading import Lock

from quizgen.classfiles.submission import Submission
from quizgen.classfiles.writing import csv_file
from quizgen.errors import QuizgenError
from quizgen.files import file_errors, write_whole
from quizgen.grading.ledger import Ledger
from quizgen.grading.opening import open_ledger
from quizgen.grading.pins import store_pins
from quizgen.grading.scheme import mark_sheet
from quizgen.grading.served import served_work, stored_served
from quizgen.marking.marks import MarkedSheet
from quizgen.problem.model import Problem
from quizgen.server.rules import Reply, Rules, Standing
from quizgen.sets.folder import SetFolder
from quizgen.sets.record import Record
from quizgen.sets.schedule import Schedule
from quizgen.sets.server_store import INSTRUCTOR, Attempts, Store, open_store

log = logging.getLogger("quizgen.server")


@dataclass(frozen=True, eq=False)
class Classroom:
    """The set as it stood when it was last read."""

    record: Record
    ledger: Ledger
    rules: Rules
    store: Store
    tokens: dict[str, str]  # by student id

    @cached_property
    def positions(self) -> dict[str, int]:
        """By token."""
        return {self.tokens[student.id]: position for position, student in enumerate(self.record.students)}

    @cached_property
    def _stored(self) -> dict[str, Submission]:
        return stored_served(self.ledger.log)

    def standings(self, position: int) -> list[Standing]:
        return self._standings(position, self.record.problems(position), datetime.now(UTC))

    def submit(self, position: int, label: str, typed: str, attempt: int, may_skip: bool) -> tuple[Reply, Standing]:
        """When this returns, the answer is on the disk."""
        now, problems = datetime.now(UTC), self.record.problems(position)
        number = next(n for n, p in enumerate(problems, 1) if any(f"{n}{part.letter}" == label for part in p.parts))
        with self.store.transaction():
            reply = self._standing(position, number, problems, now).consider(label, typed, attempt, may_skip)
            if reply.attempt:
                self.store.add_attempt(self.record.students[position].id, label, reply.attempt)
        return reply, self._standing(position, number, problems, now)

    def open_solution(self, position: int, number: int) -> Standing:
        now, problems = datetime.now(UTC), self.record.problems(position)
        with self.store.transaction():
            if self._standing(position, number, problems, now).may_see_solution:
                self.store.add_solution_seen(self.record.students[position].id, number)
        return self._standing(position, number, problems, now)

    def _standing(self, position: int, number: int, problems: tuple[Problem, ...], now: datetime) -> Standing:
        return self._standings(position, problems, now)[number - 1]

    def _standings(self, position: int, problems: tuple[Problem, ...], now: datetime) -> list[Standing]:
        student = self.record.students[position]
        attempts, seen = self.store.attempts(student.id), self.store.solutions_seen(student.id)
        marked = self._marked(position, problems, attempts)
        return [
            Standing(self.rules, marked, number, problem, attempts, number in seen, now)
            for number, problem in enumerate(problems, 1)
        ]

    def _marked(self, position: int, problems: tuple[Problem, ...], attempts: Attempts) -> MarkedSheet:
        """Just as `grade` would mark it now, with any work that came in files."""
        outcome, student = self.ledger.outcome, self.record.students[position]
        counted = outcome.counted(position, served_work(self.record, position, attempts, self._stored.get(student.id)))
        return outcome.standings.of(position, problems, counted) or mark_sheet(student, problems, {}, outcome.scheme)

    @file_errors()
    def write_links(self, url: str) -> None:
        folder = self.record.folder
        rows = ((s.id, s.name, f"{url}/s/{self.tokens[s.id]}") for s in self.record.students)
        write_whole(folder.links, csv_file(("student", "name", "url"), rows))
        write_whole(folder.instructor_link, f"{url}/instructor/{self.tokens[INSTRUCTOR]}\n".encode())


class LiveSet:
    """Reads the set again after `generate`, `grade`, `regrade` or an edit of the overrides."""

    def __init__(self, directory: Path) -> None:
        self.folder, self._turn = SetFolder(directory), Lock()
        self._stamps = self._files()
        record = Record(directory)
        self._classroom = self._read(open_ledger(record), open_store(self.folder))

    @file_errors()
    def current(self) -> Classroom:
        with self._turn:
            # `generate --replace` moves the database aside, with the set that it belongs to.
            stamps, is_moved = self._files(), _inode(self.folder.database) != self._database_inode
            if stamps != self._stamps or is_moved:
                record = Record(self.folder.root)
                store = open_store(self.folder) if is_moved else self._classroom.store
                self._classroom, self._stamps = self._read(self._ledger(record), store), stamps
            return self._classroom

    def close(self) -> None:
        self._classroom.store.close()

    def _files(self) -> list[object]:
        return [_stamp(path) for path in (self.folder.record, self.folder.overrides, self.folder.submissions)]

    def _read(self, ledger: Ledger, store: Store) -> Classroom:
        record, options = ledger.record, ledger.record.header.spec.server
        store_pins(self.folder.pins, ledger.pins)  # before a student can change the answer that an override is about
        rules = Rules(options, Schedule(options, record.students), ledger.outcome.scheme)
        tokens = store.tokens([INSTRUCTOR, *[student.id for student in record.students]])
        self._database_inode = _inode(self.folder.database)
        return Classroom(record, ledger, rules, store, tokens)

    def _ledger(self, record: Record) -> Ledger:
        try:
            return open_ledger(record)
        except QuizgenError as error:  # a slip in the file must not shut the class out
            log.warning("%s The earlier overrides still apply.", error)
            return open_ledger(record, self._classroom.ledger.written)


def _stamp(path: Path) -> tuple[int, int, int] | None:
    """Something that changes when the file does."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def _inode(path: Path) -> int | None:
    return found[0] if (found := _stamp(path)) else None
