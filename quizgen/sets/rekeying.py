"""Take new keys from corrected templates, wherever the question a student saw is unchanged."""

import shutil
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count

import msgspec
from msgspec.structs import replace

from quizgen.authoring.bank import Bank
from quizgen.errors import QuizgenError
from quizgen.files import storable
from quizgen.pages.sheets import FORMATS
from quizgen.parallel import Progress, for_each
from quizgen.problem.model import Problem, labelled_parts
from quizgen.sets.folder import SetFolder
from quizgen.sets.pages import sheet_of
from quizgen.sets.record import EarlierKey, Record, encode_line
from quizgen.sets.spec import ProblemSpec
from quizgen.sets.staging import move_into, staging_area
from quizgen.sets.writing import key_rows, record_and_key


@dataclass
class Rekeyed:
    new_keys: Counter[str] = field(default_factory=Counter)  # how many students' keys changed, by part
    kept: list[tuple[str, int, str]] = field(default_factory=list)  # student, problem, why it stays as issued
    revised: int = 0  # problems whose key, marking or solution changed


def rekey(
    record: Record, bank: Bank, batches: int, allow_lower: bool, workers: int | None, progress: Progress | None
) -> Rekeyed:
    """Rewrite the record, key and solutions. The caller holds the lock; `batches` have been graded so far."""
    folder = record.folder
    name = next(name for n in count(1) if not (folder.earlier_keys / (name := f"set-{n}.jsonl")).exists())
    header = replace(
        record.header,
        banks=tuple(map(storable, bank.folders)),
        earlier=() if allow_lower else (*record.header.earlier, EarlierKey(name, batches)),
        carried_on_trust=record.header.carried_on_trust and not allow_lower,
    )
    result = Rekeyed()
    with staging_area(folder.root) as area:
        staged = SetFolder(area)
        replays = for_each(_Replayer(bank, record, staged), len(record.students), workers, progress)
        with record_and_key(staged, header) as (new_record, key), closing(replays):
            for line, rows, one in replays:
                new_record.write(line)
                key.write(rows)
                result.new_keys += one.new_keys
                result.kept += one.kept
                result.revised += one.revised
        if result.revised:
            staged.earlier_keys.mkdir()
            shutil.copyfile(folder.record, staged.earlier_keys / name)
        if result.revised or (allow_lower and (record.header.earlier or record.header.carried_on_trust)):
            # The record goes last, so that a run cut short here is simply done again.
            last = staged.record.rename(area / staged.record.name)
            move_into(staged.instructor, folder.instructor)
            last.replace(folder.record)
    return result


@dataclass(frozen=True)
class _Replayer:
    bank: Bank
    record: Record
    staged: SetFolder

    def __call__(self, position: int) -> tuple[bytes, bytes, Rekeyed]:
        student, issued = self.record.students[position], self.record.problems(position)
        result, problems = Rekeyed(), []
        for number, problem in enumerate(issued, 1):
            try:
                replayed = _replayed(self.bank, self.record.header.spec.problems[number - 1], problem)
            except QuizgenError as reason:
                result.kept.append((student.id, number, str(reason)))
                replayed = problem
            result.revised += msgspec.json.encode(replace(replayed, source=problem.source)) != msgspec.json.encode(
                problem
            )
            problems.append(replayed)
        current = tuple(problems)
        for (label, _, old), (_, _, new) in zip(labelled_parts(issued), labelled_parts(current), strict=True):
            if old.exact != new.exact:
                result.new_keys[label] += 1
        for format in FORMATS if result.revised else ():
            if (self.record.folder.solutions / f"{student.file_stem}.{format}").exists():
                for name, data in sheet_of(self.record.header, student, current).files(format, solution=True).items():
                    (self.staged.solutions / name).write_bytes(data)
        return encode_line(position + 1, current), key_rows(self.record.header, student, current), result


def _replayed(bank: Bank, wanted: ProblemSpec, issued: Problem) -> Problem:
    if wanted.data:
        from quizgen.owndata.problem import replay_template

        template = replay_template(issued)
    else:
        template = bank.find(issued.template)
        if issued.source.startswith("own:") and not template.source.startswith("own:"):
            raise QuizgenError("Your own template of this name was not found. Name its folder with --bank.")
    problem = template.replay(issued.case, issued.draws)
    if _question(problem) != _question(issued):
        raise QuizgenError("The template now asks something else.")
    parts = [replace(new, points=old.points) for new, old in zip(problem.parts, issued.parts, strict=True)]
    return replace(problem, title=issued.title, draws=issued.draws, parts=tuple(parts))


def _question(problem: Problem) -> object:
    """All that the student saw, apart from the title and the points."""
    return problem.statement, [replace(part.as_asked(), points="") for part in problem.parts]
