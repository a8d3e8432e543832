"""Zip files whose bytes depend on their contents alone."""

from collections.abc import Iterable
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo


def add_file(archive: ZipFile, name: str, pieces: Iterable[bytes]) -> None:
    """With no date and no mark of the machine, so that one set always gives one zip."""
    entry = ZipInfo(name)
    entry.create_system, entry.external_attr = 3, 0o100644 << 16
    entry.compress_type = ZIP_STORED if name.endswith(".png") else ZIP_DEFLATED
    with archive.open(entry, "w") as file:
        file.writelines(pieces)
