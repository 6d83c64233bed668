"""How the hot loops are compiled and spread over cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

Item = TypeVar("Item")
Result = TypeVar("Result")

# Kernels release the GIL and run on ordinary threads. numba's own `parallel=True` is avoided: its
# default threading layer aborts the process when two threads enter it, as dashboard visitors would.
kernel: Callable[[Callable[..., Any]], Any] = numba.njit(nogil=True, cache=True, error_model="numpy")
# Promising that no value is NaN lets a running minimum or maximum use vector instructions.
reducing_kernel: Callable[[Callable[..., Any]], Any] = numba.njit(
    nogil=True, cache=True, error_model="numpy", fastmath={"nnan", "nsz"}
)


def thread_count() -> int:
    """`LSPROF_THREADS`, or the cores that this process may use. Results never depend on it."""
    return max(1, int(os.environ.get("LSPROF_THREADS") or numba.config.NUMBA_NUM_THREADS))


def run_in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` applied to every item, with the results in the items' order."""
    items = list(items)
    threads = min(thread_count(), len(items))
    if threads <= 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


@intrinsic
def prefetch(typing_context: Any, array: Any, position: Any) -> Any:
    """In a kernel, ask the processor to start loading `array[position]`. It is safe out of bounds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        offset = context.cast(builder, arguments[1], signature.args[1], numba.intp)
        address = builder.bitcast(builder.gep(data, [offset]), cgutils.voidptr_t)
        int32 = ir.IntType(32)
        function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        for_reading, keep_in_every_cache, is_data = int32(0), int32(3), int32(1)
        builder.call(function, [address, for_reading, keep_in_every_cache, is_data])
        return context.get_dummy_value()

    return numba.void(array, position), generate
