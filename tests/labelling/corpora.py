"""A small corpus with a pool, and the loop's steps as plain calls."""

from newsdesk.cells import Table, concatenate
from newsdesk.corpus.ledger import Ledger
from newsdesk.corpus.rows import read_rows
from newsdesk.corpus.split import split_corpus
from newsdesk.labelling.intake import take_in
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.splitting import Split
from newsdesk.tables.clean import write_csv

CORPUS = Corpus(("text",), source="", label=("label",), task="classification", id=("id",))
CLASSES, LABELLED, ROWS = ["billing", "bugs", "shipping_delay"], 90, 200


class Loop:
    """The first `LABELLED` rows have labels, in turn from each column of `labels`."""

    def __init__(self, folder, corpus=CORPUS, settings=Split(), **labels):  # noqa: B008
        self.sources, self.corpus, self.settings = {"all": folder / "rows.csv"}, corpus, settings
        self.batches, self.ledger = [], None
        columns = {
            "id": [f"{row:03}" for row in range(ROWS)],
            "text": [f"message number {row}" for row in range(ROWS)],
            "customer": [f"c{row % 40}" for row in range(ROWS)],
        }
        for name, each in (labels or {"label": CLASSES}).items():
            columns[name] = [each[row % len(each)] if row < LABELLED else "" for row in range(ROWS)]
        self.save(Table(columns))

    def save(self, table):
        self.table = table
        write_csv(table, self.sources["all"])

    def append(self, **columns):
        self.save(concatenate([self.table, Table(columns)]))

    def type_label(self, row, label):
        self.table["label"][self.table["id"].index(row)] = label
        self.save(self.table)

    def split(self):
        def remembered(rule):
            return self.ledger or Ledger(rule)

        split = split_corpus(self.sources, self.corpus, self.settings, remembered, self.batches)
        self.ledger = split.ledger
        return split

    def label(self, sheet, meant=()):
        sheet = sheet if isinstance(sheet, Table) else Table(sheet)
        intake = take_in(
            sheet, read_rows(self.sources, self.corpus), self.corpus, self.batches, meant
        )
        if intake.batch.entries:
            self.batches.append(intake.batch)
        return intake

    def labels(self, column="label"):
        table = concatenate(self.split().tables.values())
        return dict(zip(table["id"], table[column], strict=True))
