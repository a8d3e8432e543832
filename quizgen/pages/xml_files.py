"""Text as the bytes of an XML file."""

_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))


def xml_bytes(xml: str) -> bytes:
    """XML has no way to write some characters that a user's title or data may hold. Each becomes a space."""
    return xml.replace("\ufffe", " ").replace("\uffff", " ").encode().translate(_AS_SPACES)
