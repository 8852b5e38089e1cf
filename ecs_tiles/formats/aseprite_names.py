"""What the name of an entry in an Aseprite export says about it.

By default it is `title (layer) #tag 3.aseprite`, with the layer and the tag only if the export is
split by them. An artist may choose any other format.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

LONGEST_NAME = 300
MOST_WORDS = 1_000
"""With more tags or layers than this, they are known only in the default format."""

_EXTENSION = re.compile(r"\.(ase|aseprite|png|gif|jpe?g|bmp|webp|)$", re.IGNORECASE)
_LAYER = re.compile(r" \((.*)\)(?=\0| \d+$|$)")
_USUAL = re.compile(r" (0|[1-9]\d{0,5})\.(ase|aseprite|)$")
_GAP = "\0"
"""Stands where a tag or a layer has been taken out of a name."""


class Label(NamedTuple):
    title: str = ""
    """The letters and digits of whatever else it holds, which tell one sprite from another."""
    layer: str = ""
    tag: str = ""
    number: int | None = None
    usual: bool = False
    """Whether it ends as the default format does, in which frames count from 0."""


def labels_of(names: Sequence[str], tags: Collection[str], layers: Collection[str]) -> list[Label]:
    """Each name's parts. `tags` and `layers` are those that the export lists, if it does."""
    texts = [_EXTENSION.sub("", name[-LONGEST_NAME:]) for name in names]
    found_tags, texts = _marked_tags(texts, tags)
    found_layers, texts = _marked_layers(texts, layers)
    # In the default format the number comes last, so digits anywhere else are the title's.
    last = any(found_tags) or any(found_layers)
    numeral = re.compile(r"\d{1,6}$" if last else r"\d{1,6}(?=\D*$)")
    if not any(found_tags):
        found_tags, texts = _words(texts, tags)
    if not any(found_layers):
        found_layers, texts = _words(texts, layers)
    labels = []
    for name, text, layer, tag in zip(names, texts, found_layers, found_tags, strict=True):
        number = numeral.search(text)
        title = _letters(numeral.sub("", text, 1))
        usual = bool(_USUAL.search(name))
        labels.append(Label(title, layer, tag, int(number[0]) if number else None, usual))
    return labels


def endings_of(tag: str) -> list[str]:
    """What entries may call a tag whose name in the list has the sprite's title put before it."""
    tag = tag[-LONGEST_NAME:]
    return [tag[at.end() :] for at in re.finditer(r"[\W_]", tag)]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def _marked_tags(texts: list[str], tags: Collection[str]) -> tuple[list[str], list[str]]:
    """The tag after "#" in each text, and the texts without it."""
    endings = {ending for tag in tags for ending in endings_of(tag)}
    found, rest = [], []
    for text in texts:
        tag, before = "", text
        for mark in re.finditer(" #", text):
            whole = text[mark.end() :]
            short = re.sub(r" \d+$", "", whole)
            known = [name for name in (short, whole) if name in tags or name in endings]
            if known or (not tags and short.count(")") <= short.count("(")):
                tag = known[0] if known else short
                before = text[: mark.start()] + _GAP + whole[len(tag) :]
                break
        found.append(tag)
        rest.append(before)
    return (found, rest) if tags or len(set(found)) > 1 else ([""] * len(texts), texts)


def _marked_layers(texts: list[str], layers: Collection[str]) -> tuple[list[str], list[str]]:
    """The layer in brackets in each text, and the texts without it."""
    found, rest = [], []
    for text in texts:
        layer = ""
        if match := _LAYER.search(text):
            starts = [0, *(inner.end() for inner in re.finditer(r"\) \(", match[1]))]
            names = [match[1][start:] for start in starts]  # The title may have brackets too.
            layer = next((name for name in names if name in layers or not layers), "")
        found.append(layer)
        rest.append(text.replace(f" ({layer})", _GAP) if layer else text)
    return found, rest


def _words(texts: list[str], known: Collection[str]) -> tuple[list[str], list[str]]:
    """The last word of `known` in each text, and the texts with all those words taken out.

    If every text has the same word, it is taken to be part of the title, and none is found.
    """
    words = [word[:LONGEST_NAME] for word in known if any(map(str.isalpha, word))]
    if 0 < len(words) <= MOST_WORDS:
        choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
        pattern = re.compile(rf"(?<![^\W\d_])(?:{choices})(?![^\W\d_])")
        found = [["", *pattern.findall(text)][-1] for text in texts]
        if len(set(found)) > 1:
            return found, [pattern.sub(_GAP, text) for text in texts]
    return [""] * len(texts), texts
