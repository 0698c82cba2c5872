"""The one exception for a user's mistakes, and how it reaches them."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class NewsdeskError(ValueError):
    """A problem that the user can fix. The message gives the cause and the remedy."""


def did_you_mean(word: str, choices: Iterable[str], prefix: str = "") -> str:
    """A sentence with the likely spelling, led by a space; empty if nothing is close."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), by_folded, n=1)
    return f" Did you mean {prefix}{by_folded[close[0]]}?" if close else ""


@contextmanager
def without_traceback() -> Iterator[None]:
    """End the program with a plain message on anything that is not a bug in newsdesk."""
    try:
        yield
    except NewsdeskError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        sys.exit(f"error: {error.strerror or error}{place}")
    except MemoryError:
        sys.exit("error: out of memory. Use fewer rows or features, or a larger machine.")
    except KeyboardInterrupt:
        sys.exit(130)
