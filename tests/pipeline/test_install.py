"""newsdesk as users install it, away from its checkout."""

import shutil
import sys
import sysconfig
from importlib import metadata

from packaging.requirements import Requirement

from tests.conftest import HEADLINES
from tests.projects import ROOT, Project, environment, run
from tests.requirements import closure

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


def checkout(source):
    for name in PACKAGED:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in FILES:
        shutil.copy(ROOT / name, source)
    return source


def install(requirement, venv):
    """A new environment with newsdesk, and links to what it declares but to nothing else.

    Returns the variables that activate it.
    """
    run(sys.executable, "-m", "venv", "--without-pip", venv, cwd=venv.parent)
    [site] = venv.glob("lib/*/site-packages")
    (tools := site / "build-tools.pth").write_text(sysconfig.get_path("purelib"))
    options = ("--no-deps", "--no-build-isolation", "--ignore-installed", "--no-compile")
    pip = (venv / "bin/python", "-m", "pip", "install", *options, requirement)
    run(*pip, cwd=venv, PYTHONPATH="")
    tools.unlink()

    [installed] = metadata.distributions(name="newsdesk", path=[str(site)])
    for needed in closure(map(Requirement, installed.requires)).values():
        for top in {file.parts[0] for file in needed.files} - {"..", "__pycache__"}:
            if not (site / top).exists():
                (site / top).symlink_to(needed.locate_file(top))
    if (compiled := ROOT / "newsdesk/__pycache__/kernels").exists():
        shutil.copytree(compiled, site / "newsdesk/__pycache__/kernels")
    return {"PATH": f"{venv / 'bin'}:{environment()['PATH']}", "PYTHONPATH": ""}


def test_a_wheel_runs_a_project_on_its_declared_dependencies_in_a_path_with_spaces(tmp_path):
    source = checkout(tmp_path / "source")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)
    [wheel] = (source / "dist").iterdir()
    there = install(wheel, tmp_path / "my venv")
    shutil.rmtree(source)
    look = (
        "import importlib.util as u; print(u.find_spec('pytest'), u.find_spec('newsdesk').origin)"
    )
    found = run("python", "-c", look, cwd=tmp_path, **there).stdout
    assert found.startswith(f"None {tmp_path / 'my venv'}")

    project = Project(tmp_path / "my project")
    arguments = ("--data", HEADLINES, "--label", "CATEGORY")
    run("newsdesk", "init", project.root, *arguments, cwd=tmp_path, **there)
    assert f"newsdesk @ {wheel.as_uri()}" in (project.root / "newsdesk.lock").read_text()
    project.dvc("repro", **there)
    project.commit()
    assert "train@ngrams" in project.dvc("exp", "run", "-S", "train.lr=0.2", **there)
    assert "<svg" in project.run("newsdesk", "review", "--format=html", **there).stdout
    answers = project.run("newsdesk", "predict", "ngrams", "Bank profit falls", **there).stdout
    assert answers.splitlines()[1].startswith("b ")


def test_an_install_from_git_pins_its_commit(tmp_path):
    source = Project(checkout(tmp_path / "source"))
    source.run("git", "init")
    source.commit()
    there = install(f"git+{source.root.as_uri()}", tmp_path / "venv")
    run("newsdesk", "init", "project", "--preset", "xor", cwd=tmp_path, **there)
    commit = source.run("git", "rev-parse", "HEAD").stdout
    pin = (tmp_path / "project/newsdesk.lock").read_text()
    assert f"newsdesk @ git+{source.root.as_uri()}@{commit}" in pin
