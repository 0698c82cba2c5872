"""Choosing the engine and the device, by a fixed rule: timing them would cost reproducibility."""

from newsdesk.errors import NewsdeskError
from newsdesk.model.network import Network, Shape
from newsdesk.settings.training import Training
from newsdesk.tasks.task import Loss
from newsdesk.training.examples import Engine, Examples
from newsdesk.training.fused import FusedEngine

# Multiplications in one step. Below this a CPU finishes before a GPU has launched the step's
# kernels, which takes some hundreds of microseconds.
GPU_WORK = 50_000_000


def open_engine(network: Network, examples: Examples, settings: Training, loss: Loss) -> Engine:
    engine, device = choose(network.shape, len(examples.rows), settings)
    if engine == "fused":
        return FusedEngine(network, examples, settings, loss)
    from newsdesk.training.torch_engine import TorchEngine

    return TorchEngine(network, examples, settings, loss, device)


def choose(shape: Shape, rows: int, settings: Training) -> tuple[str, str]:
    """The engine's name and the device's."""
    work = min(settings.batch_size, rows) * shape.dense_weights
    device = choose_device(settings.device, work >= GPU_WORK and settings.engine != "fused")
    fusable = settings.optimizer == "sgd" and not settings.momentum and device == "cpu"
    return "fused" if fusable and settings.engine != "torch" else "torch", device


def choose_device(wanted: str, worth_a_gpu: bool) -> str:
    if wanted == "auto":
        return (worth_a_gpu and gpu()) or "cpu"
    if wanted != "cpu" and gpu() != wanted:
        raise NewsdeskError(f"train.device is {wanted}, but torch finds no such device. Use auto.")
    return wanted


def gpu() -> str | None:
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else None
