"""Vectors of float32 for kernels, which know this module as `simd`.

LLVM maps them to whatever the processor has. Unlike auto-vectorized loops they need no
`fastmath` and no remainder loops, and they fix the order of every sum. Offsets count elements
from the start of an array, whatever its shape.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

FLOAT, INDEX = ir.FloatType(), ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, count: int) -> None:
        super().__init__(f"Lanes{count}")
        self.count = count
        self.llvm = ir.VectorType(FLOAT, count)


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, lanes.llvm)


@intrinsic(prefer_literal=True)
def zeros(_: Any, count: Any) -> Any:
    """A vector of `count` zeros. The count is a constant."""
    if not isinstance(count, types.IntegerLiteral):
        return None
    lanes = Lanes(count.literal_value)
    return lanes(count), lambda *_: ir.Constant(lanes.llvm, None)


@intrinsic
def load(_: Any, like: Any, array: Any, at: Any) -> Any:
    """`array.flat[at:]`, as a vector as wide as `like`."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        pointer = _address(context, builder, array, values[1], values[2], like.llvm)
        return builder.load(pointer, align=4, typ=like.llvm)

    return like(like, array, types.int64), generate


@intrinsic
def load_first(_: Any, like: Any, array: Any, at: Any, count: Any) -> Any:
    """As `load`, but only `count` elements are read. Any further lanes are zero."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        pointer = _address(context, builder, array, values[1], values[2], like.llvm)
        lanes = ir.Constant(ir.VectorType(INDEX, like.count), list(range(like.count)))
        wanted = builder.icmp_signed("<", lanes, _spread(builder, values[3], like.count))
        masked = _declare(builder, f"llvm.masked.load.v{like.count}f32.p0", like.llvm)
        return masked(pointer, INDEX(4), wanted, ir.Constant(like.llvm, None))

    return like(like, array, types.int64, types.int32), generate


@intrinsic
def item(_: Any, array: Any, at: Any) -> Any:
    """`array.flat[at]`, without the test for a negative index that `array[at]` makes."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        element = context.get_data_type(array.dtype)
        return builder.load(
            _address(context, builder, array, values[0], values[1], element), typ=element
        )

    return array.dtype(array, types.int64), generate


@intrinsic
def store(_: Any, array: Any, at: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        pointer = _address(context, builder, array, values[0], values[1], vector.llvm)
        builder.store(values[2], pointer, align=4)

    return types.void(array, types.int64, vector), generate


@intrinsic
def fma(_: Any, factor: Any, vector: Any, addend: Any) -> Any:
    """`factor * vector + addend`, where `factor` is a vector or a number."""
    is_number = not isinstance(factor, Lanes)

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        left = _spread(builder, values[0], vector.count) if is_number else values[0]
        multiply_add = _declare(builder, f"llvm.fmuladd.v{vector.count}f32", vector.llvm)
        return multiply_add(left, values[1], values[2])

    return vector(types.float32 if is_number else vector, vector, vector), generate


@intrinsic
def sums(_: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """The sums of four vectors, as one vector of four."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        def halve(left: Any, right: Any, size: int, length: int) -> Any:
            """Add the two halves of each run of `size` in the first `length` of left + right."""
            low = [lane for lane in range(length) if lane % size < size // 2]
            high = [lane + size // 2 for lane in low]
            return builder.fadd(_pick(builder, left, right, low), _pick(builder, left, right, high))

        size = a.count
        pairs = [halve(values[at], values[at + 1], size, 2 * size) for at in (0, 2)]
        total = halve(pairs[0], pairs[1], size // 2, 2 * size)
        while (length := total.type.count) > 4:
            total = halve(total, total, length // 4, length)
        return total

    return Lanes(4)(a, a, a, a), generate


@intrinsic
def choose(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    """`yes if condition else no` with no branch, for a condition that cannot be predicted."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        chosen = builder.select(*values)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return yes(types.boolean, yes, yes), generate


@intrinsic
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Start loading `array.flat[at]` into the processor's cache. Any offset is safe."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        pointer = _address(context, builder, array, values[0], values[1], ir.IntType(8))
        read, keep_close, data = INDEX(0), INDEX(3), INDEX(1)
        _declare(builder, "llvm.prefetch.p0", ir.VoidType())(pointer, read, keep_close, data)

    return types.void(array, types.int64), generate


def _address(context: Any, builder: Any, kind: Any, array: Any, at: Any, target: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), target.as_pointer())


def _spread(builder: Any, number: Any, count: int) -> Any:
    empty = ir.Constant(ir.VectorType(number.type, count), None)
    return _pick(builder, builder.insert_element(empty, number, INDEX(0)), empty, [0] * count)


def _pick(builder: Any, left: Any, right: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.Constant(ir.VectorType(INDEX, len(lanes)), lanes))


def _declare(builder: Any, name: str, result: Any) -> Callable[..., Any]:
    def call(*values: Any) -> Any:
        kind = ir.FunctionType(result, [value.type for value in values])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    return call
