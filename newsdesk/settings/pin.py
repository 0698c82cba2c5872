"""newsdesk.lock: the library that made a project's results, as a pip requirements file."""

import re
from pathlib import Path

from newsdesk import __version__
from newsdesk.errors import NewsdeskError
from newsdesk.fingerprint import library_hash
from newsdesk.settings.paths import PIN

_LINE = re.compile(r"^# (version|code|format|file [^:]+): (.*?)\s*$", re.MULTILINE)


def identity() -> dict[str, str]:
    return {"version": __version__, "code": library_hash()}


def read_pin(root: Path) -> dict[str, str]:
    return dict(_LINE.findall((root / PIN).read_text("utf-8")))


def check_pin(root: Path = Path()) -> None:
    """newsdesk's own checkout has no pin: its pipeline depends on the code itself."""
    if not (root / PIN).exists():
        return
    pinned, running = read_pin(root), identity()
    if any(pinned.get(key) != value for key, value in running.items()):
        raise NewsdeskError(
            f"This project pins newsdesk {pinned.get('version')} (code {pinned.get('code')}), but "
            f"{running['version']} (code {running['code']}) is installed. To move the pin, run: "
            "newsdesk pin"
        )
