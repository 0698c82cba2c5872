import shutil
import sys
from typing import NamedTuple

import numpy as np
import pytest

from newsdesk.kernels import kernel, simd
from tests.projects import ROOT, run

USE_A_KERNEL = """
import sys
from newsdesk.features.keys import hash_strings
print(hash_strings(["news"])[0], "numba" in sys.modules)
"""


class Scaled(NamedTuple):
    rows: np.ndarray
    factor: float


@kernel
def scaled_sums(given, kept, out):
    zero = simd.zeros(16)
    first = simd.fma(given.factor, simd.load(zero, given.rows, 0), zero)
    second, third = simd.load(zero, given.rows, 16), simd.load(zero, given.rows, 32)
    simd.store(out, 0, simd.sums(first, second, third, simd.load_first(zero, given.rows, 48, kept)))
    return kept + 1


def test_vector_operations_agree_with_numpy():
    rows, out = np.arange(64, dtype=np.float32).reshape(4, 16), np.zeros(4, np.float32)
    assert scaled_sums(Scaled(rows, 2.5), 3, out) == 4
    assert out.tolist() == [2.5 * rows[0].sum(), rows[1].sum(), rows[2].sum(), rows[3, :3].sum()]


@kernel
def steps_to(end, step):
    return len(range(0, end, step))  # which raises for a step of 0


def test_a_kernel_with_a_path_to_an_exception_still_links():
    assert steps_to(10, 3) == 4


def test_an_array_with_gaps_is_refused_rather_than_misread():
    rows = np.zeros((4, 32), np.float32)[:, ::2]
    with pytest.raises(TypeError, match="contiguous"):
        scaled_sums(Scaled(rows, 1.0), 1, np.zeros(4, np.float32))


@pytest.fixture
def library(tmp_path):
    shutil.copytree(
        ROOT / "newsdesk", tmp_path / "newsdesk", ignore=shutil.ignore_patterns("__pycache__")
    )
    return tmp_path


def use(library):
    """The kernel's answer, and whether it had to be compiled."""
    home = {"XDG_CACHE_HOME": str(library / "cache"), "HOME": str(library)}
    answer, compiled = run(sys.executable, "-c", USE_A_KERNEL, cwd=library, **home).stdout.split()
    return answer, compiled == "True"


def test_machine_code_is_reused_until_it_is_damaged_or_its_source_changes(library):
    answer, compiled = use(library)
    assert compiled
    assert use(library) == (answer, False)

    [stored] = (library / "newsdesk/__pycache__/kernels").iterdir()
    stored.write_bytes(stored.read_bytes()[:-100])
    assert use(library) == (answer, True)

    source = library / "newsdesk/features/keys.py"
    source.write_text(source.read_text().replace("0xCBF29CE484222325", "0xCBF29CE484222327"))
    assert use(library)[0] != answer


def test_a_read_only_install_keeps_its_machine_code_in_the_users_cache(library):
    (library / "newsdesk/__pycache__").touch()  # unwritable as a folder, even for root
    answer, _ = use(library)
    assert use(library) == (answer, False)


FORK_WHILE_COMPILING = """
import os, signal, sys, threading, time
from newsdesk.features.keys import hash_strings
threading.Thread(target=hash_strings, args=(["news"],)).start()
while "numba" not in sys.modules:
    time.sleep(0.001)
if not (child := os.fork()):
    signal.alarm(30)
    print(hash_strings(["news"])[0], flush=True)
    os._exit(0)
status = os.waitpid(child, 0)[1]
print(hash_strings(["news"])[0], status)
"""


def test_a_fork_during_another_threads_first_compile_does_not_hang(library):
    home = {"XDG_CACHE_HOME": str(library / "cache"), "HOME": str(library)}
    done = run(sys.executable, "-c", FORK_WHILE_COMPILING, cwd=library, **home)
    in_child, in_parent, status = done.stdout.split()
    assert (in_child, status) == (in_parent, "0")
