"""Real projects for tests, driven through the real commands."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
IDENTITY = {"NAME": "newsdesk tests", "EMAIL": "tests@localhost"}
# Unless a test says otherwise, no model can be had, so `init` leaves out the variant encoder.
NO_HUB = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": os.devnull}


def environment(**more):
    """This interpreter's commands come first on the PATH, as in an activated venv."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    who = {f"GIT_{role}_{k}": v for role in ("AUTHOR", "COMMITTER") for k, v in IDENTITY.items()}
    quiet = {"DVC_NO_ANALYTICS": "1", "no_proxy": "*"}
    return os.environ | who | {"PATH": path} | quiet | NO_HUB | more


def run(*command, cwd, check=True, stdin=None, **more):
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=environment(**more),
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def init(cls, root, *arguments):
        run("newsdesk", "init", root, *arguments, cwd=root.parent)
        return cls(root)

    def run(self, *command, **options):
        return run(*command, cwd=self.root, **options)

    def start(self, *command):
        """A process in a group of its own, with all that it prints on `stdout`."""
        return subprocess.Popen(
            command,
            cwd=self.root,
            env=environment(PYTHONUNBUFFERED="1"),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def dvc(self, *arguments, **options):
        """The stages that really ran, rather than being skipped or restored from the cache."""
        output = self.run("dvc", *arguments, **options).stdout
        return set(re.findall(r"^Running stage '(.+)':$", output, re.MULTILINE))

    def commit(self):
        self.run("git", "add", "--all")
        self.run("git", "commit", "--quiet", "--allow-empty", "--message", "Record results")

    def metrics(self, name):
        return json.loads((self.root / "metrics" / f"{name}.json").read_text())

    def set(self, key, value):
        """Edit params.yaml."""
        path = self.root / "params.yaml"
        section = params = yaml.safe_load(path.read_text())
        *parents, last = key.split(".")
        for parent in parents:
            section = section.setdefault(parent, {})
        section[last] = value
        path.write_text(yaml.safe_dump(params, sort_keys=False))

    def copy(self, root):
        """A copy that a test may change."""
        shutil.copytree(self.root, root, symlinks=True)
        return Project(root)
