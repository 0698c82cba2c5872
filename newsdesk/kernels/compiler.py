"""Compiling a kernel to an object file with one C function, `int64 entry(int64 *frame)`."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numba.np.numpy_support import as_dtype

from newsdesk.kernels import lanes  # noqa: F401  (registers the vector type)

# Without reference counts and exceptions, the code needs nothing from Numba's runtime.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_WORD = ir.IntType(64)


@cache
def jitted(function: Callable[..., Any]) -> Any:
    options = OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return numba.njit(**options)(function)


def entry_assembly(function: Callable[..., Any], arguments: tuple[Any, ...]) -> str:
    """LLVM's code that calls `function` with arguments of these types."""
    body = jitted(function)
    argument_types = _type_of(arguments)

    @intrinsic
    def unpack(_: Any, frame: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            words = (_word(builder, values[0], at) for at in count())
            return _read(context, builder, argument_types, words)

        return argument_types(frame), generate

    @numba.cfunc(types.int64(types.CPointer(types.int64)), **OPTIONS)
    def entry(frame: Any) -> int:
        return body(*unpack(frame))

    module = llvm.parse_assembly(entry.inspect_llvm())
    module.get_function(entry.native_name).name = "entry"
    module.link_in(_traps_for(module))
    return str(module)


def host_object(assembly: str) -> bytes:
    """Machine code for this processor."""
    features = llvm.get_host_cpu_features().flatten()
    machine = _machine(cpu=llvm.get_host_cpu_name(), features=features, jit=True)
    return machine.emit_object(llvm.parse_assembly(assembly))


def portable_object(assembly: str, symbol: str, features: str) -> bytes:
    """Part of a shared library for x86-64, to which it shows only its entry, as `symbol`."""
    module = llvm.parse_assembly(assembly)
    for each in (*module.functions, *module.global_variables):
        if each.name == "entry":
            each.name = symbol
        elif not each.is_declaration:
            each.linkage = "internal"
    machine = _machine(cpu="x86-64", features=features, reloc="pic", codemodel="small")
    return machine.emit_object(module)


def _machine(**options: Any) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(opt=3, **options)


def _traps_for(module: Any) -> Any:
    """Stand-ins for the parts of Numba's runtime that a path to an exception would call."""
    names = [each.name for each in module.functions if each.is_declaration]
    bodies = (
        f'define void @"{name}"() {{ call void @llvm.trap()\n unreachable }}'
        for name in names
        if name.startswith(("numba_", "NRT_"))
    )
    return llvm.parse_assembly("\n".join(["declare void @llvm.trap()", *bodies]))


def _type_of(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return types.Array(numba.from_dtype(value.dtype), value.ndim, "C")
    if isinstance(value, tuple):
        return types.BaseTuple.from_types([_type_of(item) for item in value], type(value))
    return types.float64 if isinstance(value, float) else types.int64


def _read(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    """Rebuild one value from the words that `kernels._flatten` made of it."""
    if isinstance(kind, types.BaseTuple):
        items = [_read(context, builder, item, words) for item in kind]
        return context.make_tuple(builder, kind, items)
    if not isinstance(kind, types.Array):
        word = next(words)
        return builder.bitcast(word, ir.DoubleType()) if kind == types.float64 else word

    array = context.make_array(kind)(context, builder)
    # The word is the address of NumPy's PyArrayObject: a header, then data, nd and dimensions.
    fields = builder.inttoptr(
        builder.add(next(words), _WORD(object.__basicsize__)), _WORD.as_pointer()
    )
    data = builder.inttoptr(_word(builder, fields, 0), array.data.type)
    dimensions = builder.inttoptr(_word(builder, fields, 2), _WORD.as_pointer())
    shape = [_word(builder, dimensions, axis) for axis in range(kind.ndim)]
    strides = [context.get_constant(types.intp, as_dtype(kind.dtype).itemsize)]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None
    )
    return array._getvalue()


def _word(builder: Any, pointer: Any, at: int) -> Any:
    return builder.load(cgutils.gep(builder, pointer, at))
