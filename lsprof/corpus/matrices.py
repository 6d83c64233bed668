"""Sparse matrices as Parquet tables of `row, column` and perhaps `count`, sorted by row and column."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse import csr_array

_CELLS_AT_ONCE = 1 << 20


def write_matrix(matrix: csr_array, path: Path) -> None:
    schema = pa.schema([("row", pa.int32()), ("column", pa.int32()), ("count", pa.float32())])
    if matrix.dtype == bool:
        schema = schema.remove(2)
    encoding = {"row": "DELTA_BINARY_PACKED"}
    with pq.ParquetWriter(path, schema, use_dictionary=["count"], column_encoding=encoding) as writer:
        for start in range(0, matrix.nnz, _CELLS_AT_ONCE):
            end = min(start + _CELLS_AT_ONCE, matrix.nnz)
            first, last = np.searchsorted(matrix.indptr, np.array([start, end - 1], np.int32), "right") - 1
            lengths = np.diff(np.clip(matrix.indptr[first : last + 2], start, end))
            rows = np.repeat(np.arange(first, last + 1, dtype=np.int32), lengths)
            values = [rows, matrix.indices[start:end], matrix.data[start:end].astype(np.float32)]
            writer.write_table(pa.table(values[: len(schema)], schema=schema))


def read_matrix(path: Path, shape: tuple[int, int]) -> csr_array:
    """Read a batch at a time into the final arrays, so that the matrix is never in memory twice."""
    with pq.ParquetFile(path, pre_buffer=False) as file:
        size, counted = file.metadata.num_rows, "count" in file.schema.names
        indices = np.empty(size, np.int32)
        data = np.empty(size, np.float32) if counted else np.ones(size, bool)
        indptr = np.zeros(shape[0] + 1, np.int32)
        start = 0
        for batch in file.iter_batches(_CELLS_AT_ONCE):
            end, rows = start + len(batch), batch["row"].to_numpy()
            present = np.arange(rows[0], rows[-1] + 1, dtype=np.int32)
            indptr[present + 1] = start + np.searchsorted(rows, present, side="right")
            indices[start:end] = batch["column"].to_numpy()
            if counted:
                data[start:end] = batch["count"].to_numpy()
            start = end
    matrix = csr_array((data, indices, np.maximum.accumulate(indptr)), shape=shape)
    # Compiled kernels trust these indices.
    matrix.check_format()
    return matrix
