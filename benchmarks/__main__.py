"""`python -m benchmarks [SECTION]...` measures, and rewrites those tables in docs/benchmarks.md."""

import os
import re
import sys
from importlib import import_module

from benchmarks import picture
from benchmarks.measure import ROOT
from benchmarks.projects import scratch

PAGE = ROOT / "docs/benchmarks.md"
SECTIONS = re.findall(r"<!-- (\w+) -->", PAGE.read_text("utf-8"))

if unknown := set(sys.argv[1:]) - set(SECTIONS):
    sys.exit(f"There is no section {', '.join(unknown)}. They are: {', '.join(SECTIONS)}.")
os.environ["NEWSDESK_CACHE"] = str(scratch() / "cache")
for section in sys.argv[1:] or SECTIONS:
    figures = import_module(f"benchmarks.{section}").run()
    print(f"## {section}\n\n{figures}\n", flush=True)
    before, start, rest = PAGE.read_text("utf-8").partition(f"<!-- {section} -->\n")
    end = f"<!-- /{section} -->"
    PAGE.write_text(f"{before}{start}{figures}\n{end}{rest.partition(end)[2]}", "utf-8")
    if section in picture.SECTIONS:
        picture.draw()
