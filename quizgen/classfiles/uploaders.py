"""Who uploaded a file, going by the name that the LMS gave it in its download."""

import re
from collections import defaultdict

from quizgen.classfiles.grid import words
from quizgen.classfiles.students import Directory

# The first match from the left is the LMS's own: what follows it is the student's file name, and could be anything.
_NAMINGS = re.compile(
    r"/(?P<moodle>[^/]+?)_\d+_assignsubmission_"
    r"|/\d+-\d+ - (?P<brightspace>[^/]+?) ?- [^/]*?\d{4}"
    r"|/(?P<canvas>[^/_]+)_(?P<late>(?i:late)_)?(?P<canvas_id>\d+)_\d+_[^/]*$"
    r"|/[^/]*?_(?P<blackboard>[^/_]+)_attempt_\d{4}(?:-\d\d){5}"
)
_LMS_OWN_FILE = re.compile(
    r"/\.[^/]*$|/__MACOSX/|/(?:Thumbs\.db|desktop\.ini)$|^[^/]+/index\.html$|_attempt_[\d-]{19}\.txt$"
)


def is_lms_own_file(name: str) -> bool:
    """A receipt, an index, or something that an operating system left."""
    return bool(_LMS_OWN_FILE.search(name))


class Uploaders:
    def __init__(self, directory: Directory) -> None:
        self.directory = directory
        self._by_name: defaultdict[str, set[int]] = defaultdict(set)
        for position, student in enumerate(directory.students):
            self._by_name[_letters(student.name)].add(position)

    def named_in(self, file: str) -> tuple[str, ...]:
        named, positions = self._uploader(file)
        return (self.directory.students[min(positions)].id,) if len(positions) == 1 else (named,) if named else ()

    def doubts(self, file: str, owner: str) -> tuple[str, str]:
        """Why the file is not to be graded, and what else the instructor should know. Either may be empty."""
        named, positions = self._uploader(file)
        owners = self.directory.matches([owner])
        if positions and owners and not positions & owners:
            uploader = " or ".join(self.directory.students[position].id for position in sorted(positions))
            return f"it is from the sheet of {owner}, but {uploader} uploaded it", ""
        if named and not positions and any(self.directory.students[position].name for position in owners):
            return "", f"its uploader, {named}, is not on the roster under that name"
        return "", "the LMS marks it late" if (match := _NAMINGS.search(f"/{file}")) and match["late"] else ""

    def _uploader(self, file: str) -> tuple[str, set[int]]:
        """As the LMS names them, and the students that this could be."""
        if not (match := _NAMINGS.search(f"/{file}")):
            return "", set()
        named = match["moodle"] or match["brightspace"] or match["canvas"] or match["blackboard"]
        if named.casefold() in ("participant", "anon"):
            return "", set()
        by_id = self.directory.matches(named.split(" - "), match["canvas_id"] or "")
        return named, by_id or (self._by_name.get(letters, set()) if (letters := _letters(named)) else set())


def _letters(name: str) -> str:
    """The same for "Ana Ejemplo", "Ejemplo, Ana" and Canvas's "ejemploana"."""
    return "".join(sorted("".join(words(name))))
