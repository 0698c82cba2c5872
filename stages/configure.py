"""Check params.yaml, and write each stage's settings to a file of its own."""

from newsdesk.workflows.configure import configure
from newsdesk.workflows.stage import running

with running():
    configure()
