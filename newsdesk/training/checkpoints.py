"""A checkpoint after every epoch, kept where an interrupted run finds it again."""

import shutil
from pathlib import Path
from typing import Literal

from newsdesk import files
from newsdesk.model.folder import DAMAGE, Checkpoint, checkpoint_name, read_checkpoint
from newsdesk.records import save_record


class Checkpoints:
    def __init__(self, folder: Path, key: str, keep: int | Literal["all"]) -> None:
        """`key` stands for the data, settings and code. What `folder` has under another goes."""
        self.folder, self.keep = folder / key, keep
        for other in folder.glob("*"):
            if other != self.folder:
                files.remove(other)
        self.epochs = sorted(int(path.stem[6:]) for path in self.folder.glob("epoch-*.safetensors"))

    def latest(self) -> Checkpoint | None:
        """The one to resume from. If a power cut tore any of them, training starts over."""
        try:
            for epoch in self.epochs:
                checkpoint = self.read(epoch)
        except DAMAGE:
            files.remove(self.folder)
            self.epochs = []
        return checkpoint if self.epochs else None

    def read(self, epoch: int) -> Checkpoint:
        return read_checkpoint(self.folder / checkpoint_name(epoch))

    def write(self, checkpoint: Checkpoint, chosen: int) -> None:
        """`chosen` is the epoch that would be the model if training ended now."""
        save_record(self.folder / checkpoint_name(checkpoint.epoch), checkpoint)
        self.epochs.append(checkpoint.epoch)
        for epoch in self.epochs[: -1 if self.keep == 0 else len(self.epochs) - len(self._kept())]:
            if epoch != chosen:
                (self.folder / checkpoint_name(epoch)).unlink()
                self.epochs.remove(epoch)

    def publish(self, folder: Path) -> None:
        """Copy the last `keep` of them."""
        folder.mkdir(parents=True, exist_ok=True)
        for epoch in self._kept():
            shutil.copyfile(self.folder / checkpoint_name(epoch), folder / checkpoint_name(epoch))

    def discard(self) -> None:
        # Renamed first, so that a kill cannot leave a part that looks like a whole.
        self.folder.rename(self.folder.with_name("discarded"))
        files.remove(self.folder.parent)

    def _kept(self) -> list[int]:
        return (
            self.epochs
            if self.keep == "all"
            else self.epochs[max(len(self.epochs) - self.keep, 0) :]
        )
