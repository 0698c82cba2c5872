import pytest
from typer.testing import CliRunner

from newsdesk.cli.main import app
from newsdesk.model import export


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
