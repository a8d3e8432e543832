"""class.html: everyone's problems in one file, found by a digest of the id. It has no names, ids or keys."""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import replace

from markupsafe import Markup

from quizgen.pages.environment import layout
from quizgen.pages.sheets import Sheet, lookup_key

_SHEETS_IN_A_PACK = 32  # they compress well together, and a browser unpacks only one pack


class ClassPage:
    def __init__(self, set_id: str) -> None:
        self.set_id = set_id
        self.places: dict[str, tuple[int, int]] = {}
        self.packs: list[str] = []
        self.waiting: list[bytes] = []

    def add(self, identifiers: Iterable[str], problems_html: bytes) -> None:
        """The id comes first. A packed sheet is a line of its student's lookup keys, then its problems."""
        keys = [lookup_key(self.set_id, identifier) for identifier in identifiers]
        self.places |= dict.fromkeys(keys, (len(self.packs), len(self.waiting)))
        self.waiting.append(f"{' '.join(keys)}\n".encode() + problems_html.replace(b"\0", b""))
        if len(self.waiting) == _SHEETS_IN_A_PACK:
            self._pack()

    def html(self, anyone: Sheet) -> bytes:
        """`anyone` gives the title, instructions and points, which are the same for all."""
        if self.waiting:
            self._pack()
        packed = Markup(json.dumps({"places": self.places, "packs": self.packs}, sort_keys=True))
        nobody = replace(anyone, student="", name="").asked
        return layout("class.html.j2").render(sheet=nobody, problems="", set_id=self.set_id, packed=packed).encode()

    def _pack(self) -> None:
        self.packs.append(b64encode(zlib.compress(b"\0".join(self.waiting), 1)).decode())
        self.waiting = []
