"""The `newsdesk` command of a packaged model. The package holds what this file imports."""

import sys

from newsdesk.cli import evaluate, predict, serve
from newsdesk.cli.program import Version, program, run

_FOR_FILES = {"pyarrow": "pyarrow", "python_calamine": "python-calamine"}

app = program(predict.predict, serve.serve, evaluate.evaluate)


@app.callback()
def newsdesk(version: Version = False) -> None:
    """Run a packaged model. MODEL is its variant's name, or its folder."""


def main() -> None:
    try:
        run(app)
    except ModuleNotFoundError as error:
        if library := _FOR_FILES.get(str(error.name).partition(".")[0]):
            sys.exit(f"error: That format needs one more library. Run: pip install {library}")
        sys.exit(
            f"error: That needs {error.name}, and this package has only what its own model needs. "
            "Install the whole of newsdesk, or the other model's package."
        )
