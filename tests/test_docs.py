"""The examples in the docs run as written."""

import re
import shlex
import shutil

import pytest
from support import ROOT

from quizgen.authoring import Template
from quizgen.authoring.draws import random_stream


@pytest.mark.parametrize("path", sorted((ROOT / "docs").glob("*.md")), ids=lambda path: path.name)
def test_examples_run_and_links_lead_somewhere(path, run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text = path.read_text(encoding="utf-8")
    for link in re.findall(r"\]\(([^)#:]+)[)#]", text):
        assert (path.parent / link).exists(), link
    for language, code in re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if language == "sh":
            for line in re.findall(r"^quizgen (.*)", code, re.MULTILINE):
                assert run(*shlex.split(line, comments=True)).exit_code == 0, line
        elif language == "toml" and "[[problems]]" in code:
            (tmp_path / "set.toml").write_text(code)
            assert run("generate", "set.toml", "--students", 1, "--replace").exit_code == 0
        elif language == "python":
            names = {"__name__": "example"}
            exec(compile(code, path, "exec"), names)
            for template in (value for value in names.values() if isinstance(value, Template)):
                assert template.draw(random_stream(0)).parts
