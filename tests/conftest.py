import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings
from typer.testing import CliRunner

from newsdesk.cli.main import app
from newsdesk.model import export
from newsdesk.project.vectors import cached_store
from newsdesk.tables.clean import read_csv
from tests.models import KINDS, table_of, trained
from tests.projects import ROOT, Project
from tests.vectors import write_vectors_for

HEADLINES = ROOT / "newsdesk/project/init/presets/sample/headlines.csv"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets, which are not part of the project."""
    folder = os.environ.get("NEWSDESK_TEST_DATA")
    if not folder:
        pytest.skip("NEWSDESK_TEST_DATA does not name the folder of public data")
    return Path(folder).resolve()


@pytest.fixture(scope="session", autouse=True)
def machine_folders(tmp_path_factory):
    """No test touches the machine's own caches."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEWSDESK_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("NEWSDESK_EMBEDDINGS", str(tmp_path_factory.mktemp("embeddings")))
        patch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path_factory.mktemp("dvc")))
        yield


@pytest.fixture(scope="session")
def built(tmp_path_factory, worker_id):
    """Makes a project, reproduced and committed, once for all workers. Copy it to change it."""
    base = tmp_path_factory.getbasetemp()
    base = base if worker_id == "master" else base.parent

    def build(name, *arguments, **environment):
        with FileLock(base / f"{name}.lock"):
            if not (base / f"{name}.done").exists():
                shutil.rmtree(base / name, ignore_errors=True)
                project = Project.init(base / name, *arguments)
                project.dvc("repro", **environment)
                project.commit()
                (base / f"{name}.done").touch()
        return Project(base / name)

    return build


@pytest.fixture(scope="session")
def news(built, shared):
    """The news preset on the real headlines and the 44k sample of GoogleNews."""
    vectors = f"vectors.source={shared / 'vectors/GoogleNews-sample-44k.bin.gz'}"
    cache = str(shared / "downloads")
    return built("news", "--preset", "news", "--set", vectors, NEWSDESK_CACHE=cache)


@pytest.fixture(scope="session")
def tickets(built):
    """A user's own small table, with the variants ngrams and bow."""
    return built("tickets", "--data", HEADLINES, "--text", "TITLE", "--label", "CATEGORY")


@pytest.fixture(scope="session")
def headlines():
    """The bundled sample's texts and labels."""
    table = read_csv(HEADLINES)
    return table["TITLE"], table["CATEGORY"]


@pytest.fixture(scope="session")
def table(headlines):
    return table_of(headlines)


@pytest.fixture(scope="session")
def vectors_file(headlines, tmp_path_factory):
    return write_vectors_for(headlines[0], tmp_path_factory.mktemp("vectors") / "vectors.bin")


@pytest.fixture(scope="session")
def models(table, vectors_file):
    """One small model of each of `KINDS`."""
    return {kind: trained(kind, table, cached_store(vectors_file)) for kind in KINDS}


@pytest.fixture(scope="session")
def sample(built):
    """What `make demo` runs."""
    return built("sample", "--preset", "sample")


@pytest.fixture(scope="session")
def folders(models, tmp_path_factory):
    """Each of `models`, exported."""
    base = tmp_path_factory.mktemp("exported")
    for kind, model in models.items():
        export.save(export.standalone(model), base / kind)
    return {kind: base / kind for kind in models}


@pytest.fixture
def newsdesk():
    """Runs a command in this process, and returns what it printed."""

    def run(*arguments, stdin=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run
