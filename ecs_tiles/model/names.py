"""How names in data are compared."""

import unicodedata


def fold(name: str) -> str:
    """The form in which two spellings of one name are equal: case, accents and outer spaces."""
    return unicodedata.normalize("NFC", name).strip().casefold()
