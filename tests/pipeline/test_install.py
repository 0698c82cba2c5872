"""newsdesk as users install it, away from its checkout."""

import shutil
import sys
import sysconfig

import pytest

from tests.conftest import HEADLINES
from tests.projects import ROOT, Project, environment, run

PACKAGED = ["newsdesk", "stages", "data/sources", ".github"]
FILES = [
    "pyproject.toml",
    "README.md",
    "LICENSE",
    "dvc.yaml",
    "params.yaml",
    ".gitignore",
    ".gitattributes",
    ".dvcignore",
]


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_runs_a_project_in_a_path_with_spaces(tmp_path, origin):
    source, venv = tmp_path / "source", tmp_path / "my venv"
    for name in PACKAGED:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in FILES:
        shutil.copy(ROOT / name, source)
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)
        [requirement] = (source / "dist").iterdir()
    else:
        run("git", "init", cwd=source)
        Project(source).commit()
        requirement = f"git+{source.as_uri()}"

    # The new environment borrows the dependencies, but not the editable newsdesk among them.
    run(sys.executable, "-m", "venv", "--without-pip", venv, cwd=tmp_path)
    [site] = venv.glob("lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    there = {"PATH": f"{venv / 'bin'}:{environment()['PATH']}", "PYTHONPATH": ""}
    run(
        "python",
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--ignore-installed",
        requirement,
        cwd=tmp_path,
        **there,
    )
    shutil.rmtree(source)
    assert (
        str(site)
        in run(
            "python", "-c", "import newsdesk; print(newsdesk.__file__)", cwd=tmp_path, **there
        ).stdout
    )
    if (compiled := ROOT / "newsdesk/__pycache__/kernels").exists():
        shutil.copytree(compiled, site / "newsdesk/__pycache__/kernels")

    project = Project(tmp_path / "my project")
    run(
        "newsdesk",
        "init",
        project.root,
        "--data",
        HEADLINES,
        "--label",
        "CATEGORY",
        cwd=tmp_path,
        **there,
    )
    assert (
        f"newsdesk @ {'git+' * (origin == 'git')}{source.as_uri()}"
        in (project.root / "newsdesk.lock").read_text()
    )
    project.dvc("repro", **there)
    assert "train@ngrams" in project.dvc("exp", "run", "-S", "train.lr=0.2", **there)
    assert (
        project.run("newsdesk", "predict", "ngrams", "Bank profit falls", **there)
        .stdout.splitlines()[1]
        .startswith("b ")
    )
