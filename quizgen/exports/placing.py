"""Put an export in place, replacing only what the same set wrote earlier in the same format."""

import shutil
from hashlib import file_digest
from pathlib import Path
from typing import NamedTuple, TypeAlias

import msgspec

from quizgen.errors import QuizgenError
from quizgen.files import write_whole

# A file's name within its export, and the digest of its content. Neither changes when a folder is moved or copied.
_Entry: TypeAlias = tuple[str, str]


class Placement(NamedTuple):
    target: Path
    entries: set[_Entry]
    moves: dict[Path, Path]  # each staged file's destination
    stale: list[Path]  # written earlier and not this time, so they may show an old key
    in_the_way: list[Path]


class ExportLog:
    """Every file that a set's exports have written, by format."""

    def __init__(self, path: Path, format: str) -> None:
        self._path, self._format = path, format
        try:
            stored = path.read_bytes() if path.exists() else b"{}"
            self._written = msgspec.json.decode(stored, type=dict[str, set[_Entry]])
        except msgspec.DecodeError:
            raise QuizgenError(f"{path} is damaged. Delete it, and export again.") from None
        # Two formats can share a file, such as a problem's data. Neither may take it from the other.
        others = [entries for name, entries in self._written.items() if name != format]
        self._own = self._written.get(format, set()).difference(*others)

    def plan(self, staged: Path, target: Path, label: str) -> Placement:
        """For a finished file or folder. `label` tells an export from the key that comes with it."""
        files = sorted(path for path in [staged, *staged.rglob("*")] if path.is_file())
        names = {Path(label, file.relative_to(staged)).as_posix(): file for file in files}
        entries = {(name, _digest(file)) for name, file in names.items()}
        replaceable = entries | self._own

        def place(name: str) -> Path:
            return target / Path(name).relative_to(label)

        def is_replaceable(name: str) -> bool:
            return place(name).is_file() and (name, _digest(place(name))) in replaceable

        moves = {file: place(name) for name, file in names.items()}
        folders = sorted({folder for path in moves.values() for folder in path.parents})
        in_the_way = [folder for folder in folders if folder.is_file()]
        in_the_way += [place(name) for name in names if place(name).exists() and not is_replaceable(name)]
        earlier = {name for name, _ in self._own if name.startswith(f"{label}/")}
        stale = [place(name) for name in earlier - names.keys() if is_replaceable(name)]
        return Placement(target, entries, moves, stale, in_the_way)

    def carry_out(self, placements: list[Placement]) -> None:
        if in_the_way := [path for placement in placements for path in placement.in_the_way]:
            extent = f" It is one of {len(in_the_way):,} such files." if len(in_the_way) > 1 else ""
            raise QuizgenError(
                f"{in_the_way[0]} is in the way: it is not from this set's {self._format} export, or it has been "
                f"changed since.{extent} Nothing was exported. Use another --out, or move what is there."
            )
        # The log goes first, so that an interrupted export can be run again.
        self._written.setdefault(self._format, set()).update(*[placement.entries for placement in placements])
        write_whole(self._path, msgspec.json.encode(self._written, order="sorted"))
        for placement in placements:
            for path in placement.stale:
                path.unlink()
            for file, destination in placement.moves.items():
                destination.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(file, destination)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:32]
