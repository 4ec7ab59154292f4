"""The faults that are the user's to fix. The CLI prints them without a traceback and exits with 2."""

from collections.abc import Iterable
from difflib import get_close_matches


class DemurError(ValueError):
    """A fault in a policy or its input. The message names the place and the cause."""


class InputError(DemurError):
    """A file, table or array that cannot be used."""


class TooLargeError(DemurError):
    """Work past a stated limit, refused before it starts. The message gives the size and a way out."""


class DemurWarning(UserWarning):
    """Something that the user should know about a result that is still sound."""


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` most likely misspells, whatever the letter case."""
    by_folded = {name.casefold(): name for name in known}
    folded = word.casefold()
    if folded in by_folded:
        return by_folded[folded]
    begun = [name for name in by_folded if len(folded) > 2 and name.startswith(folded)]
    shuffled = [name for name in by_folded if len(name) == len(folded) and sorted(name) == sorted(folded)]
    matches = shuffled or get_close_matches(folded, by_folded, n=1) or (begun if len(begun) == 1 else [])
    return by_folded[matches[0]] if matches else None


def listing(names: Iterable[str], last: str = "or", most: int = 12) -> str:
    """Names in prose: "`a`, `b` or `c`"."""
    quoted = [f"`{name}`" for name in names]
    if len(quoted) > most:
        return f"{', '.join(quoted[:most])} {last} {len(quoted) - most} more"
    return f" {last} ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def suggest(word: str, known: Iterable[str]) -> str:
    """A hint for an unknown word: its close spelling, or else the choices."""
    known = list(known)
    if match := closest(word, known):
        return f"did you mean `{match}`?"
    return f"choose from {listing(known)}" if known else "there is none to choose from"
