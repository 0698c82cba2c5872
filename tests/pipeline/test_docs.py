"""The commands and the code that the README and the docs show."""

import re
import shutil
import sys
from collections import Counter

import pytest

from newsdesk import limits
from newsdesk.settings.documents import parse_yaml, read_yaml
from newsdesk.settings.params import check_params
from tests.conftest import HEADLINES
from tests.encoders import tiny_hub
from tests.projects import ROOT, run

PAGES = {
    path.name: path.read_text() for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
}
OWN_TESTS = ("sharing.md", "labelling.md")  # in test_pull_requests.py and test_labelling.py
# Installing runs this very suite.
ELSEWHERE = re.compile(r"make |\. \.venv|pip |python3 -m venv|\.venv/|cd demo")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


def script(block):
    """The block as a script that fails if any of its commands does."""
    lines = [line for line in block.splitlines() if not ELSEWHERE.match(line)]
    text = "\n".join(["set -eu -o pipefail", *lines])
    text = text.replace(" && ", "; ")  # set -e lets the left side of && fail
    # The gate of review.md is meant to fail there, for the reason that the page gives.
    gate = r'said=$(\1 2>&1) && exit 1; [[ $said == *"worse than before"* ]]'
    return re.sub(r"^(newsdesk review .*--fail-on-regression)$", gate, text, flags=re.MULTILINE)


@pytest.mark.parametrize(
    "block",
    ["false && true\ntrue", "false | true", "newsdesk review --no-such-flag --fail-on-regression"],
)
def test_a_block_with_a_broken_command_fails(tmp_path, block):
    assert run("bash", "-c", script(block), cwd=tmp_path, check=False).returncode


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page not in OWN_TESTS and blocks(page, "(?:sh|python)")]
)
def test_a_pages_commands_and_code_run(sample, tmp_path, page):
    project = sample.copy(tmp_path / "demo")
    rows = HEADLINES.read_text().splitlines()[1:300]
    (project.root / "tickets.csv").write_text("\n".join(["body,team", *rows]))
    (project.root / "new.csv").write_text("id,body\n1,Bank shares fall\n")
    shutil.copy(HEADLINES, project.root / "headlines.txt")
    for _ in range(3):
        project.run("git", "commit", "--allow-empty", "--message", "Make some history")

    hub = tiny_hub(tmp_path / "hub")
    for block in blocks(page, "sh"):
        project.run("bash", "-c", script(block), **hub)
    if code := blocks(page, "python"):
        project.run(sys.executable, "-c", "\n".join(code), **hub)


@pytest.mark.parametrize("page", ["variants.md", "sweeps.md"])
def test_a_pages_settings_are_valid(page):
    params = read_yaml(ROOT / "params.yaml")
    [block] = blocks(page, "yaml")
    for section, entries in parse_yaml(block, page).items():
        params[section] = params.get(section, {}) | entries
    assert check_params(params) != check_params(read_yaml(ROOT / "params.yaml"))


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    folder = ROOT if page == "README.md" else ROOT / "docs"
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = folder / (target or page)
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]


def test_each_limit_is_stated_as_the_code_has_it():
    table = "\n".join(re.findall(r"^\|.*\|(.*)\|$", PAGES["limits.md"], re.MULTILINE))
    units = {"": 1, " KiB": 2**10, " MiB": 2**20, " GiB": 2**30}
    numbers = re.findall(r"(\d[\d,]*)( [KMG]iB|)", table.replace("2³⁰", str(2**30)))
    stated = Counter(int(digits.replace(",", "")) * units[unit] for digits, unit in numbers)
    assert not Counter(value for name, value in vars(limits).items() if name.isupper()) - stated
