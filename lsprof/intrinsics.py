"""Processor instructions that numba does not reach by itself. They can only be called from kernels."""

from collections.abc import Callable
from typing import Any

import numba
import numba.extending
from llvmlite import ir
from numba.core import cgutils

_INT32 = ir.IntType(32)
# What it decorates is called without its first argument, which no type checker can know.
intrinsic: Callable[[Callable[..., Any]], Any] = numba.extending.intrinsic


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The address of `array.flat[position]`, for a C-contiguous array, from the first two arguments."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(data, [context.cast(builder, arguments[1], signature.args[1], numba.intp)])


@intrinsic
def prefetch(typing_context: Any, array: Any, position: Any) -> Any:
    """Ask the processor to start loading `array.flat[position]`. It is safe out of bounds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        for_reading, keep_in_every_cache, is_data = _INT32(0), _INT32(3), _INT32(1)
        builder.call(function, [address, for_reading, keep_in_every_cache, is_data])
        return context.get_dummy_value()

    return numba.void(array, position), generate


@intrinsic
def add_scaled(typing_context: Any, array: Any, position: Any, values: Any, scale: Any) -> Any:
    """Add a tuple of values, times `scale`, to `array.flat` from `position` on, as one vector operation."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector_type = ir.VectorType(context.get_value_type(array.dtype), values.count)
        terms = scales = ir.Constant(vector_type, None)
        for lane, value in enumerate(cgutils.unpack_tuple(builder, arguments[2])):
            terms = builder.insert_element(terms, value, _INT32(lane))
            scales = builder.insert_element(scales, arguments[3], _INT32(lane))
        address = builder.bitcast(_address(context, builder, signature, arguments), vector_type.as_pointer())
        total = builder.fadd(builder.load(address, align=4, typ=vector_type), builder.fmul(terms, scales))
        builder.store(total, address, align=4)
        return context.get_dummy_value()

    return numba.void(array, position, numba.types.UniTuple(array.dtype, values.count), array.dtype), generate


def _chooser(comparison: str) -> Callable[..., Any]:
    def choose(typing_context: Any, first: Any, second: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            flags = ("nnan", "nsz")
            return builder.select(
                builder.fcmp_ordered(comparison, *arguments, flags=flags), *arguments, flags=flags
            )

        return first(first, first), generate

    return intrinsic(choose)


# `min` and `max` for floats that are never NaN, in the type of the first.
# Loops over these use vector instructions.
lesser, greater = _chooser("<"), _chooser(">")
