import ast
import json
import shutil
import sys
import tomllib
from dataclasses import replace
from urllib.request import ProxyHandler, build_opener

import pytest
from packaging.requirements import Requirement

from newsdesk import TextClassifier, load
from newsdesk.errors import NewsdeskError
from newsdesk.evaluation.fresh import evaluate_on
from newsdesk.kernels import prebuilt
from newsdesk.project.package.assemble import kernels_of, requirements, runtime_files, write_package
from tests.encoders import tiny_encoder
from tests.models import KINDS
from tests.projects import ROOT, run
from tests.requirements import closure
from tests.serving.running import serving
from tests.test_dependencies import undeclared

HEAVY = {"torch", "dvc", "pandas", "scikit-learn", "scipy", "gensim", "transformers", "pyarrow"}
ABOUT = {"variant": "desks", "scores": {"test": {"accuracy": 0.5}}, "commit": "abc123"}
needs_a_linker = pytest.mark.skipif(not prebuilt.can_prebuild(), reason="needs Linux x86-64 and cc")

ON_AN_OLD_PROCESSOR = """
import json, sys
import newsdesk
from newsdesk.kernels import loader
loader._prebuilt().level = lambda: 0
found = newsdesk.load(".").predict_proba(json.load(sys.stdin))
print(json.dumps([found.tolist(), newsdesk.__file__, "llvmlite" in sys.modules]))
"""


@pytest.fixture(scope="module")
def cascade(table, tmp_path_factory):
    encoder = tiny_encoder(tmp_path_factory.mktemp("encoder"))
    classifier = TextClassifier(encoder=encoder, cascade=True, coverage=0.9)
    model = classifier.fit(table["text"][:200], table["desk"][:200]).model_
    return replace(model, about=ABOUT)


@needs_a_linker
def test_a_package_installs_alone_and_answers_over_http(
    newsdesk, tickets, headlines, tmp_path, monkeypatch
):
    package, venv, texts = tmp_path / "my package", tmp_path / "venv", headlines[0][:50]
    monkeypatch.chdir(tickets.root)
    newsdesk("export", "ngrams", package, "--package")
    lines = newsdesk("predict", package, "--format=jsonl", "--", *texts).splitlines()
    run(sys.executable, "-m", "venv", "--without-pip", venv, cwd=tmp_path)
    options = "--no-compile", "--constraint", ROOT / "constraints.txt"
    pip = sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", *options
    run(*pip, package, cwd=tmp_path, PYTHONPATH="")
    shutil.rmtree(package)
    installed = {path.name.partition("-")[0] for path in venv.rglob("*.dist-info")}
    assert installed.isdisjoint({*HEAVY, "numba", "llvmlite", "onnxruntime"})

    there = {"PATH": str(venv / "bin"), "PYTHONPATH": ""}
    with serving("ngrams", tmp_path, **there) as (_, port):
        body = json.dumps({"texts": texts}).encode()
        answer = build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/predict", body)
        assert json.load(answer)["predictions"] == list(map(json.loads, lines))
    test = tickets.root / "data/split/test.csv"  # and in ROOT, ngrams is another project's variant
    said = run("newsdesk", "evaluate", "ngrams", test, "--format=json", cwd=ROOT, **there)
    accuracy = tickets.metrics("ngrams")["test"]["accuracy"]
    assert json.loads(said.stdout)["scores"]["accuracy"] == accuracy
    (tmp_path / "rows.parquet").write_bytes(b"PAR1" + bytes(20) + b"PAR1")
    command = "newsdesk", "predict", "ngrams", "--input=rows.parquet"
    assert "pip install pyarrow" in run(*command, cwd=tmp_path, check=False, **there).stderr


@needs_a_linker
def test_an_encoders_package_runs_without_avx2_and_holds_no_word(cascade, table, tmp_path):
    package, texts = tmp_path / "package", table["text"][200:260]
    for _ in range(2):  # an earlier package is replaced
        write_package(cascade, package)
    there = {"PYTHONPATH": str(package / "src"), "stdin": json.dumps(texts)}
    said = run(sys.executable, "-c", ON_AN_OLD_PROCESSOR, cwd=package, **there).stdout
    found, source, compiled = json.loads(said)
    assert found == pytest.approx(cascade.predict_proba(texts), abs=1e-5)
    assert (source, compiled) == (str(package / "src/newsdesk/__init__.py"), False)

    word = max(cascade.featurizer.common_words(), key=len).encode()
    assert not [path for path in package.glob("*.*") if word in path.read_bytes()]
    card = (package / "README.md").read_text()
    assert all(part in card for part in ("`b`, `e`", "| 0.5 |", "coverage of 0.9", "abc123"))
    assert "\nUSER 10001" in (package / "Dockerfile").read_text()


@pytest.mark.parametrize("kind", [*KINDS, "cascade"])
def test_the_kernels_that_are_prebuilt_are_all_that_real_rows_need(folders, cascade, table, kind):
    model = cascade if kind == "cascade" else load(folders[kind])
    model.run(table)
    built = kernels_of(model)
    with prebuilt.recording() as needed:
        model = replace(model, featurizer=model.featurizer.mapped(replace))
        evaluate_on(model, table, None)
    assert needed
    assert needed.keys() <= built.keys()


def test_a_package_declares_what_its_code_imports_and_nothing_heavy(cascade):
    wanted = list(map(Requirement, requirements(cascade, is_prebuilt=False)))
    imports = {}
    for path in runtime_files():
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                name = getattr(node, "module", None) or node.names[0].name
                imports[name.partition(".")[0]] = path.name
    # Numba brings llvmlite, and pyarrow is asked for when a file needs it.
    own = {"newsdesk", "llvmlite", "pyarrow", *sys.stdlib_module_names}
    assert imports["pyarrow"] == "to_parquet.py"
    assert not undeclared({name: imports[name] for name in imports.keys() - own}, wanted)
    assert HEAVY.isdisjoint(closure(wanted))


def test_with_no_linker_a_package_brings_numba_and_replaces_no_ones_files(
    folders, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    model = replace(load(folders["multilabel"]), about=ABOUT)
    write_package(model, tmp_path)
    project = tomllib.loads((tmp_path / "pyproject.toml").read_text())["project"]
    [numba] = [Requirement(line) for line in project["dependencies"] if "numba" in line]
    assert (numba.marker, list(tmp_path.rglob("*.so"))) == (None, [])
    (tmp_path / "notes.txt").touch()
    with pytest.raises(NewsdeskError, match="something other than a model"):
        write_package(model, tmp_path)
