"""Every library that the code imports is declared, rather than brought along by another."""

import ast
import sys
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.projects import ROOT
from tests.requirements import EXTRAS, declared

FOR_DEVELOPERS = {"dev", "bench"}
BROUGHT_BY_AN_EXTRA = {"distributed": "dask"}  # dask[distributed]


def imported(folder):
    """The top-level name of each third-party import, with a file that has it."""
    found = {}
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if hasattr(node, "module") else [n.name for n in node.names]
                found |= {name.partition(".")[0]: path.relative_to(ROOT) for name in names}
    own = {"newsdesk", "stages", *sys.stdlib_module_names}
    return {name: str(path) for name, path in found.items() if name not in own}


def undeclared(imports, requirements):
    names = {canonicalize_name(each.name) for each in requirements}
    providers = metadata.packages_distributions()
    return {
        module: path
        for module, path in imports.items()
        if BROUGHT_BY_AN_EXTRA.get(module) not in names
        and names.isdisjoint(map(canonicalize_name, providers.get(module, [module])))
    }


def test_every_import_of_the_source_is_declared():
    imports = imported("newsdesk") | imported("stages")
    assert {"numpy", "yaml", "dvc"} <= set(imports)
    assert not undeclared(imports, declared(*EXTRAS.keys() - FOR_DEVELOPERS))


def test_a_library_that_only_comes_with_another_is_not_declared():
    imports = {"jinja2": "a.py", "markupsafe": "b.py"}
    assert undeclared(imports, [Requirement("Jinja2")]) == {"markupsafe": "b.py"}


def test_every_requirement_has_a_pin_that_it_allows():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [line.split("==") for line in lines if "==" in line and not line.startswith("#")]
    versions = {canonicalize_name(name): version for name, version in pins}
    for each in declared(*EXTRAS):
        assert versions[canonicalize_name(each.name)] in each.specifier, each
