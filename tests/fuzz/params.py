"""The checks of params.yaml, and of the URLs in descriptors."""

from newsdesk.downloads.urls import file_name, has_secret, redact
from newsdesk.settings.documents import parse_yaml
from newsdesk.settings.params import check_params
from tests.fuzz.driver import change_a_value, mutate
from tests.projects import ROOT

SWEEP = b"sweep: {mlp: {lr: {low: 0.1, high: 1, log: true}, hidden: [[8], [4, 4]]}}\n"
DOCUMENT = (ROOT / "params.yaml").read_bytes() + SWEEP
VALUES = [
    None,
    "",
    "0",
    "-1",
    "1e999",
    "nan",
    "true",
    "all",
    "a b",
    [],
    ["1"],
    [[]],
    {},
    {"a": None},
]
TAGS = [
    b"",
    b"",
    b"!!int ",
    b"!!float ",
    b"!!set ",
    b"!!binary ",
    b"!!timestamp ",
    b"!!bool ",
    b"&a ",
    b"? ",
]


def case(rng, _):
    url = mutate(b"https://me:${KEY}@host.invalid:80/a/b.csv?token=x#y", rng).decode(
        errors="replace"
    )
    assert "/" not in file_name(url)
    assert all(item.endswith("***") for item in redact(url).partition("?")[2].split("&") if item)
    password = "pw" + mutate(b"hunter2", rng).decode(errors="replace")
    private = f"https://me:{password}@host.invalid/a.csv"
    assert (has_secret(private), redact(private)) == (True, "https://host.invalid/a.csv")
    if rng.random() < 0.5:
        at = DOCUMENT.find(b": ", rng.randrange(len(DOCUMENT))) + 2
        data = parse_yaml(
            mutate(DOCUMENT[:at] + rng.choice(TAGS) + DOCUMENT[at:], rng), "params.yaml"
        )
    else:
        data = parse_yaml(DOCUMENT, "params.yaml")
        change_a_value(data, VALUES, rng)
    assert check_params(data).models
