"""What a package has beside its model."""

import json
import shlex
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from newsdesk import __version__
from newsdesk.escapes import for_terminal
from newsdesk.evaluation.drift import FEWEST_ROWS
from newsdesk.evaluation.fresh import evaluate_on
from newsdesk.features.embeddings import BUNDLED, Embeddings
from newsdesk.fingerprint import PACKAGE, reached_from
from newsdesk.kernels import prebuilt
from newsdesk.kernels.loader import PREBUILT, Calls
from newsdesk.model import export
from newsdesk.model.description import describe
from newsdesk.model.folder import ARRAYS, DESCRIPTION, INSTALLED
from newsdesk.model.model import Model
from newsdesk.model.specimen import specimen_rows
from newsdesk.review.markdown import code
from newsdesk.tasks.metrics import with_intervals

# Libraries that decide the answers are pinned. The others may be newer than they are here.
EXACT, FOR_ENCODERS = ("numpy",), ("onnx", "onnxruntime", "tokenizers")
OTHERS = (
    *("annotated-types", "safetensors", "typer", "rich"),
    *("chardet", "isal", "pyyaml"),  # reading a table
    *("httptools", "prometheus-client", "starlette", "uvicorn"),
)
_NOT_PREBUILT = "; sys_platform != 'linux' or platform_machine != 'x86_64'"
_TEMPLATES = {
    "pyproject.toml": "pyproject.toml.jinja",
    "Dockerfile": "Dockerfile.jinja",
    "README.md": "card.md.jinja",
}


def write_package(model: Model, folder: Path) -> None:
    """`model` is an export. The folder is that model's too, less the words that `explain` lists."""
    model = replace(model, featurizer=replace(model.featurizer, words=model.featurizer.words[:0]))
    contents = {_place(file): file.read_bytes() for file in runtime_files()}
    if is_prebuilt := prebuilt.can_prebuild():
        contents[_place(PREBUILT)] = prebuilt.shared_library(kernels_of(model))
    contents |= {name: text.encode() for name, text in _documents(model, is_prebuilt).items()}
    export.save(model, folder, contents)


def runtime_files() -> set[Path]:
    return {PACKAGE / "__init__.py", *reached_from(PACKAGE / "cli/packaged.py")}


def kernels_of(model: Model) -> Calls:
    """Which kernels run depends on the model, and not on the rows."""
    rows = specimen_rows(model).take([0] * FEWEST_ROWS)
    # A new block has no index yet, and building that takes kernels too.
    fresh = replace(model, featurizer=model.featurizer.mapped(replace))  # type: ignore[arg-type]
    with prebuilt.recording() as calls:
        evaluate_on(fresh, rows, None)
    return calls


def requirements(model: Model, is_prebuilt: bool) -> list[str]:
    def line(name: str, relation: str, marker: str = "") -> str:
        return f"{name}{relation}{metadata.version(name).partition('+')[0]}{marker}"

    exact = EXACT + (FOR_ENCODERS if model.featurizer.find(Embeddings) else ())
    where_compiled = _NOT_PREBUILT if is_prebuilt else ""
    return [
        *(line(name, "==") for name in exact),
        *(line(name, ">=") for name in OTHERS),
        "uvloop; sys_platform != 'win32'",
        line("numba", "==", where_compiled),
        line("platformdirs", ">=", where_compiled),
    ]


def _place(file: Path) -> str:
    return f"src/{file.relative_to(PACKAGE.parent).as_posix()}"


def _documents(model: Model, is_prebuilt: bool) -> dict[str, str]:
    about, rows = describe(model), specimen_rows(model).columns
    row = {name: cell for name, [cell] in rows.items()}
    is_one_text = model.featurizer.reads.is_one_text
    given = list(row.values()) if is_one_text else [row]
    values = about | {
        "version": f"{__version__}+package",
        "requirements": requirements(model, is_prebuilt),
        "parts": [DESCRIPTION, ARRAYS, *([BUNDLED] if model.featurizer.find(Embeddings) else [])],
        "home": INSTALLED.relative_to(PACKAGE.parent).as_posix(),
        "outputs": dict(zip(model.task.outputs, model.task.shown, strict=True)),
        "scores": {part: with_intervals(each) for part, each in about["scores"].items()},
        "arguments": given if is_one_text else list(map("=".join, row.items())),
        "given": given,
        "body": {"texts" if is_one_text else "rows": given},
    }
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"json": _json, "code": code, "quoted": _quoted}
    return {
        name: environment.get_template(file).render(values) for name, file in _TEMPLATES.items()
    }


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _quoted(word: str) -> str:
    return shlex.quote(for_terminal(word))
