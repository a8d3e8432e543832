"""Files that are made by quizgen and committed. Run `python tests/renew.py` after changing what they show."""

import shutil
import tempfile
from pathlib import Path

from gallery import gallery
from simulation import simulate
from support import ROOT, snapshot, write_csv

import quizgen

EXAMPLE_SEED = "an-example-not-a-secret"


def made_files():
    """Their contents, by path from the top of the project."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        homework = ROOT / "examples/homework.toml"
        quizgen.generate(homework, students=1, seed="sample", out=folder / "made/output/sample")
        quizgen.generate(homework, roster=ROOT / "examples/roster.csv", seed=EXAMPLE_SEED, out=folder / "example")
        (folder / "made/examples").mkdir()
        write_csv(folder / "made/examples/answers.csv", simulate(folder / "example", 2).rows)
        (folder / "made/output/sample/class.html").unlink()  # its bytes depend on the build of zlib
        return snapshot(folder / "made") | {"docs/gallery.md": gallery().encode()}


if __name__ == "__main__":
    shutil.rmtree(ROOT / "output/sample", ignore_errors=True)
    for name, data in made_files().items():
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).write_bytes(data)
