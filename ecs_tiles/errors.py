"""The errors that the engine raises, and the wording that they share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

MOST_FAULTS = 50
LONGEST_FAULT = 800
"""In characters."""


class DataError(ValueError):
    """One or more faults in data, a line each: `file: key: cause. Remedy`."""

    def __init__(self, *faults: str) -> None:
        # Faults quote users' text, which must not be able to drive a terminal.
        super().__init__(*dict.fromkeys(map(printable, faults)))

    @property
    def faults(self) -> tuple[str, ...]:
        return self.args

    def __str__(self) -> str:
        return "\n".join(self.faults)


class EntityError(KeyError):
    """An entity is gone, or lacks the component that was asked for."""

    def __str__(self) -> str:
        return str(self.args[0])


class ErrorList:
    """Gathers faults, so that one run reports them all. Raises them as its `with` block ends."""

    def __init__(self) -> None:
        self.found: list[str] = []

    def add(self, fault: str) -> None:
        self.found.append(fault)

    @contextmanager
    def caught(self, kind: type[DataError] = DataError) -> Iterator[None]:
        """Note an error of this kind from the block, and carry on after it."""
        try:
            yield
        except kind as error:
            self.found.extend(error.faults)

    def __enter__(self) -> "ErrorList":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if self.found and (error is None or isinstance(error, DataError)):
            raise DataError(*self.found, *(error.faults if error else ())) from None


@contextmanager
def abridged() -> Iterator[None]:
    """Keep a DataError from the block short enough to read, however large its file."""
    try:
        yield
    except DataError as error:
        lines = [shortened(fault) for fault in error.faults[:MOST_FAULTS]]
        if more := len(error.faults[MOST_FAULTS:]):
            lines.append(f"And {more:,} more. `ecs-tiles check` lists them all.")
        raise DataError(*lines) from None


def shortened(fault: str) -> str:
    half = LONGEST_FAULT // 2
    return fault if len(fault) <= LONGEST_FAULT else f"{fault[:half]} ... {fault[-half:]}"


def hint(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the near match, or else the choices."""
    names = {choice.casefold(): choice for choice in known}
    if near := get_close_matches(name.casefold(), names, n=1):
        return f' Did you mean "{names[near[0]]}"?'
    if 0 < len(names) <= 24:
        return f" Choose from: {', '.join(names.values())}."
    return ""


def printable(text: str) -> str:
    """`text` with its control characters spelled out."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
