"""Adding variants to a project, each with the encoder or the vectors that it needs."""

from collections.abc import Sequence
from contextlib import chdir
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from newsdesk import files, limits
from newsdesk.cells import Table
from newsdesk.corpus.collect import present_files
from newsdesk.corpus.rows import read_rows
from newsdesk.errors import NewsdeskError
from newsdesk.features.encoder import hub
from newsdesk.features.encoder.choice import Offer, choose_offer
from newsdesk.messages import listing
from newsdesk.project.init.blueprint import dump, editable
from newsdesk.project.variants import keep_variants, propose, write_variant
from newsdesk.settings.check import check_section
from newsdesk.settings.corpus import Corpus
from newsdesk.settings.documents import parse_yaml
from newsdesk.settings.params import check_params, read_params
from newsdesk.settings.paths import CORPUS, PARAMS

# Above either, embedding takes more than some minutes on a laptop, so `init` leaves it to `add`.
ENCODER_ROWS, ENCODER_CHARACTERS = 100_000, 20_000_000
POOL_SHARE = 0.1  # of the labelled rows
ENCODER_SOURCE, VECTORS_SOURCE = "data/sources/encoder.yaml", "data/sources/trained.yaml"


@dataclass
class Additions:
    """Changes `params`, and collects the files to write and what to tell the user."""

    params: Any
    rows: Table | None  # None where the corpus has yet to be downloaded
    unlabelled: Table | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def choose(self, names: list[str]) -> None:
        """Just these variants."""
        for name in reversed(names):
            if name not in self.params["models"]:
                self.add(name)
        keep_variants(self.params, names)

    def add(self, name: str) -> None:
        proposal = propose(name, self._corpus(), len(self.rows or ()))
        if proposal.is_taught and not (self.unlabelled or self._corpus().unlabelled):
            raise NewsdeskError(
                f"{name} learns from rows with no label, and there are none. Add some to the "
                "table, or set corpus.unlabelled to a file of them."
            )
        if proposal.needs in ("embeddings", "teacher") and not self.params["encoder"].get("source"):
            self._name_encoder(choose_offer(self._texts()))
        if proposal.needs == "vectors" and not self.params["vectors"].get("source"):
            self._set_source("vectors", VECTORS_SOURCE)
            self.notes.append(f"{name} trains its own word vectors. vectors.source changes that.")
        write_variant(self.params, name, proposal)

    def add_default_encoder(self) -> None:
        texts = self._texts()
        if len(texts) > ENCODER_ROWS or sum(map(len, texts)) > ENCODER_CHARACTERS:
            why = f"over {ENCODER_ROWS:,} rows or {ENCODER_CHARACTERS:,} characters embed slowly"
        else:
            offer = choose_offer(texts)
            if _is_downloaded(offer) or hub.reachable(offer.hub, offer.revision):
                self._name_encoder(offer)
                self.add("encoder")
                return
            why = f"{offer.hub} is neither on this machine nor within reach on Hugging Face"
        self.notes.append(f"Left out the variant encoder: {why}. To add it: newsdesk add encoder")

    def add_default_student(self) -> None:
        """A few forgotten labels make no pool."""
        if not self.unlabelled or len(self.unlabelled) < POOL_SHARE * len(self.rows or ()):
            return
        texts = self._corpus().texts(self.unlabelled)[: limits.POOL_ROWS]
        if sum(map(len, texts)) <= ENCODER_CHARACTERS:
            self.add("student")
        else:
            why = f"over {ENCODER_CHARACTERS:,} characters embed slowly"
            self.notes.append(
                f"Left out the variant student: {why}. To add it: newsdesk add student"
            )

    def _name_encoder(self, offer: Offer) -> None:
        self._set_source("encoder", ENCODER_SOURCE)
        lines = f"# For {offer.reads}.", f"hub: {offer.hub}", f"revision: {offer.revision}", ""
        self.files[ENCODER_SOURCE] = "\n".join(lines).encode()
        cost = f"The first dvc repro downloads it ({offer.megabytes} MB) from Hugging Face."
        self.notes.append(
            f"The encoder is {offer.hub}, for {offer.reads}. "
            + ("It is already on this machine." if _is_downloaded(offer) else cost)
        )
        if self.rows is None:
            self.notes.append(f"If the corpus is in another language, edit {ENCODER_SOURCE}.")

    def _set_source(self, section: str, source: str) -> None:
        self.params[section]["source"] = source
        self.params[section].fa.set_flow_style()  # as `{}` was, so its comment stays in place

    def _corpus(self) -> Corpus:
        return check_section(Corpus, parse_yaml(dump(self.params), str(PARAMS))["corpus"], "corpus")

    def _texts(self) -> list[str]:
        return self._corpus().input_columns().texts(self.rows) if self.rows else []


def add_variants(root: Path, names: Sequence[str]) -> list[str]:
    """Returns what to tell the user. A mistake leaves the project as it was."""
    with chdir(root):
        params = read_params()
        if taken := [name for name in names if name in params.models]:
            raise NewsdeskError(f"{PARAMS} already has the variant {listing(taken)}.")
        additions = Additions(editable(PARAMS.read_text("utf-8")), *_rows(params.corpus))
        for name in dict.fromkeys(reversed(names)):
            additions.add(name)
        text = dump(additions.params)
        check_params(parse_yaml(text, str(PARAMS)))
        for name, content in additions.files.items():
            if Path(name).exists() and Path(name).read_bytes() != content:
                raise NewsdeskError(f"{name} is in the way. Delete it, or set encoder.source.")
            files.write_bytes(Path(name), content)
        files.write_text(PARAMS, text)
    return [*additions.notes, f"Added {listing(list(dict.fromkeys(names)))} to {PARAMS}."]


def _rows(corpus: Corpus) -> tuple[Table | None, Table | None]:
    """Those with a label, and those without."""
    sources = present_files(corpus.source, CORPUS)
    rows = read_rows(sources, corpus) if sources else None
    return (rows.table, rows.unlabelled) if rows else (None, None)


def _is_downloaded(offer: Offer) -> bool:
    return bool(hub.downloaded(offer.hub, offer.revision))
