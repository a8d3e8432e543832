"""class.html: everyone's problems in one file, found by a digest of the id. It has no names, ids or keys."""

import json
import re
import unicodedata
import zlib
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256

from markupsafe import Markup

from quizgen.pages.environment import layout
from quizgen.pages.sheets import Sheet

_SHEETS_IN_A_PACK = 32  # they compress well together, and a browser unpacks only one pack


def lookup_key(set_id: str, identifier: str) -> str:
    """The same steps as `lookupKey` in class.js."""
    plain = unicodedata.normalize("NFKC", identifier).strip().lower().removeprefix("#")
    plain = re.sub(r"^0+(?=[0-9]+$)", "", plain)
    return sha256(f"{set_id} {plain}".encode()).hexdigest()[:16]


class ClassPage:
    def __init__(self, set_id: str) -> None:
        self.set_id = set_id
        self.places: dict[str, tuple[int, int]] = {}
        self.packs: list[str] = []
        self.waiting: list[bytes] = []

    def add(self, identifiers: Iterable[str], problems_html: bytes) -> None:
        for identifier in identifiers:
            self.places[lookup_key(self.set_id, identifier)] = len(self.packs), len(self.waiting)
        self.waiting.append(problems_html.replace(b"\0", b""))
        if len(self.waiting) == _SHEETS_IN_A_PACK:
            self._pack()

    def html(self, anyone: Sheet) -> str:
        """`anyone` gives the title, instructions and points, which are the same for all."""
        if self.waiting:
            self._pack()
        packed = Markup(json.dumps({"places": self.places, "packs": self.packs}, sort_keys=True))
        return layout("class.html.j2").render(sheet=replace(anyone, student="", name=""), packed=packed)

    def _pack(self) -> None:
        self.packs.append(b64encode(zlib.compress(b"\0".join(self.waiting), 1)).decode())
        self.waiting = []
