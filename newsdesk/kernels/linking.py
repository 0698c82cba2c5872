"""Linking a kernel's machine code into this process, with llvmlite alone."""

import os
from functools import cache
from typing import Any

import llvmlite.binding as llvm


def link(code: bytes) -> tuple[int, object]:
    """The entry point's address, and the library that must stay alive for as long as it is used."""
    builder = llvm.JITLibraryBuilder().add_object_img(code).add_current_process()
    library = builder.export_symbol("entry").link(_jit(), os.urandom(8).hex())
    return library["entry"], library


@cache
def processor() -> str:
    return f"{llvm.get_process_triple()} {llvm.get_host_cpu_features().flatten()}"


@cache
def _jit() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.create_lljit_compiler(suppress_errors=True)
