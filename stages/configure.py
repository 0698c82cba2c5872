"""Check params.yaml, and write each stage's settings to a file of its own."""

from newsdesk.project.configure import configure
from newsdesk.project.stage import running

with running():
    configure()
