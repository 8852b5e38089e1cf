"""The reference page of components, in Markdown, from their declarations."""

from collections.abc import Iterable, Iterator
from typing import Any

from ecs_tiles.ecs.component import name_of, needs_of
from ecs_tiles.formats.fields import FieldType
from ecs_tiles.tools.declarations import as_data, as_toml, doc_of, fields_of

INTRODUCTION = """\
# Components

A unit file names a component by its heading here, with a table of any of its fields:
`body = { size = [20, 12] }`. `{}` takes every default, and `false` leaves out a component that
the type would inherit. A component brings along those that it needs, with their defaults.

This page is made from the declarations by `ecs-tiles schema --reference FILE`.
"""

NOUNS = {float: "number", int: "whole number", bool: "true or false", str: "text"}
LIMITS = {"ge": "from", "gt": "above", "le": "to", "lt": "below"}


def reference_page(kinds: Iterable[type[Any]]) -> str:
    ordered = sorted(kinds, key=name_of)
    tables: list[type[Any]] = []
    sections = [_section(name_of(kind), kind, tables) for kind in ordered]
    sections += (_section(kind.__name__, kind, tables) for kind in tables)  # It may grow meanwhile.
    return "\n".join([INTRODUCTION, f"{_links(ordered)}\n", *sections])


def _links(kinds: Iterable[type[Any]]) -> str:
    return ", ".join(f"[{name_of(kind)}](#{name_of(kind)})" for kind in kinds)


def _section(title: str, kind: type[Any], tables: list[type[Any]]) -> str:
    needs = f"Brings along {_links(needs_of(kind))}." if needs_of(kind) else ""
    internal = ", ".join(f"`{field.name}`" for field in fields_of(kind) if field.internal)
    paragraphs = [
        f"## {title}",
        f"`{kind.__name__}` in Python. {doc_of(kind)} {needs}".strip(),
        "\n".join(_rows(kind, tables)),
        internal and f"Set by the engine: {internal}.",
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _rows(kind: type[Any], tables: list[type[Any]]) -> Iterator[str]:
    if fields := [field for field in fields_of(kind) if not field.internal]:
        yield "| Field | Type | Default | Meaning |\n|---|---|---|---|"
    for field in fields:
        data = as_data(field.default)
        default = "required" if field.required else "" if data is None else f"`{as_toml(data)}`"
        cells = f"`{field.name}`", _words(field.type, tables), default, field.doc
        yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _words(declared: FieldType, tables: list[type[Any]]) -> str:
    """An annotation as a person would say it. Adds the dataclasses that it names to `tables`."""
    shape = declared.in_data()
    if shape.form == "choice":
        return ", ".join(f"`{as_toml(name)}`" for name in shape.choices)
    if shape.form == "variant":
        tables += [kind for kind in shape.choices.values() if kind not in tables]
        links = (f"[{name}](#{kind.__name__.lower()})" for name, kind in shape.choices.items())
        return f"{shape.marks[0].noun}: {', '.join(links)}"
    parts = [_words(part, tables) for part in shape.parts]
    match shape.form:
        case "single":
            bounds = [(w, getattr(m, key, None)) for m in shape.marks for key, w in LIMITS.items()]
            limits = [f"{word} {bound:g}" for word, bound in bounds if bound is not None]
            return " ".join([NOUNS[shape.kind], *limits])
        case "either":
            return ", or ".join(parts)
        case "list" if shape.fixed:
            return f"{len(parts)} x {parts[0]}" if len(set(parts)) == 1 else f"[{', '.join(parts)}]"
        case "list":
            return f"list of {parts[0]}"
        case "named":
            return f"{parts[-1]} by name"
        case "table":
            if shape.kind not in tables:
                tables.append(shape.kind)
            return f"[{shape.kind.__name__}](#{shape.kind.__name__.lower()})"
        case _:
            return "path" if shape.form == "path" else "anything"
