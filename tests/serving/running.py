"""A real `newsdesk serve`, on a free port of loopback."""

import re
import subprocess
from contextlib import contextmanager

from tests.projects import environment


@contextmanager
def serving(model, cwd, **more):
    """The process and its port."""
    command = "newsdesk", "serve", model, "--port", "0"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=cwd, env=environment(**more), **pipes) as process:
        try:
            said = process.stdout.readline()
            found = re.fullmatch(r"Serving at http://127\.0\.0\.1:(\d+)\n", said)
            assert found, said
            yield process, int(found[1])
        finally:
            process.kill()
