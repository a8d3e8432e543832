"""The set that is being served, kept up to date with its folder."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from threading import Lock

from quizgen.classfiles.writing import csv_file
from quizgen.errors import QuizgenError
from quizgen.files import file_errors, write_whole
from quizgen.grading.scheme import Scheme
from quizgen.problem.model import Problem
from quizgen.server.rules import Reply, Rules, Standing
from quizgen.sets.folder import SetFolder
from quizgen.sets.record import Record
from quizgen.sets.schedule import Schedule
from quizgen.sets.server_store import INSTRUCTOR, Store, open_store

log = logging.getLogger("quizgen.server")


@dataclass(frozen=True)
class Classroom:
    """The set as it stood when it was last read."""

    record: Record
    rules: Rules
    store: Store
    tokens: dict[str, str]  # by student id

    @cached_property
    def positions(self) -> dict[str, int]:
        """By token."""
        return {self.tokens[student.id]: position for position, student in enumerate(self.record.students)}

    def standings(self, position: int) -> list[Standing]:
        problems, now = self.record.problems(position), datetime.now(UTC)
        return [self._standing(position, number, problems, now) for number in range(1, len(problems) + 1)]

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
        student = self.record.students[position]
        attempts, has_seen = self.store.attempts(student.id), number in self.store.solutions_seen(student.id)
        return Standing(self.rules, student, number, problems[number - 1], attempts, has_seen, now)

    @file_errors()
    def write_links(self, url: str) -> None:
        folder = self.record.folder
        rows = ((s.id, s.name, f"{url}/s/{self.tokens[s.id]}") for s in self.record.students)
        write_whole(folder.links, csv_file(("student", "name", "url"), rows))
        write_whole(folder.instructor_link, f"{url}/instructor/{self.tokens[INSTRUCTOR]}\n".encode())


class LiveSet:
    """Reads the set again after `generate`, `regrade` or an edit of the overrides."""

    def __init__(self, directory: Path) -> None:
        self.folder, self._turn = SetFolder(directory), Lock()
        self._stamps = self._files()
        record = Record(directory)
        self._classroom = self._read(record, Scheme.of(record), open_store(self.folder))

    @file_errors()
    def current(self) -> Classroom:
        with self._turn:
            # `generate --replace` moves the database aside, with the set that it belongs to.
            stamps, is_moved = self._files(), _inode(self.folder.database) != self._database_inode
            if stamps != self._stamps or is_moved:
                record = Record(self.folder.root)
                store = open_store(self.folder) if is_moved else self._classroom.store
                self._classroom, self._stamps = self._read(record, self._scheme(record), store), stamps
            return self._classroom

    def close(self) -> None:
        self._classroom.store.close()

    def _files(self) -> list[object]:
        return [_stamp(self.folder.record), _stamp(self.folder.overrides)]

    def _read(self, record: Record, scheme: Scheme, store: Store) -> Classroom:
        options = record.header.spec.server
        rules = Rules(options, Schedule(options, record.students), scheme)
        tokens = store.tokens([INSTRUCTOR, *[student.id for student in record.students]])
        self._database_inode = _inode(self.folder.database)
        return Classroom(record, rules, store, tokens)

    def _scheme(self, record: Record) -> Scheme:
        try:
            return Scheme.of(record)
        except QuizgenError as error:  # a slip in the file must not shut the class out
            log.warning("%s The earlier overrides still apply.", error)
            return Scheme(record.header.spec.marking, self._classroom.rules.scheme.overrides)


def _stamp(path: Path) -> tuple[int, int, int] | None:
    """Something that changes when the file does."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def _inode(path: Path) -> int | None:
    return found[0] if (found := _stamp(path)) else None
