import ast

from newsdesk.fingerprint import PACKAGE, _imports
from tests.projects import ROOT


def test_the_pattern_finds_every_import_that_the_parser_does():
    for file in [*PACKAGE.rglob("*.py"), *(ROOT / "stages").glob("*.py")]:
        modules = set()
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                assert not any(each.name.startswith("newsdesk") for each in node.names), file
            elif isinstance(node, ast.ImportFrom) and node.module.startswith("newsdesk"):
                modules |= {node.module, *(f"{node.module}.{each.name}" for each in node.names)}
        paths = {ROOT / f"{module.replace('.', '/')}.py" for module in modules}
        assert {path for path in paths if path.exists()} <= _imports(file), file
