"""Parquet files, with each column's type kept."""

from collections.abc import Iterator
from contextlib import ExitStack

from msa_core.data import limits
from msa_core.data.sheet import Row, Sheet, unique_names
from msa_core.data.source import Source
from msa_core.errors import MsaError

_BATCH_ROWS = 1000


def read(source: Source, stack: ExitStack) -> Sheet:
    """Return the rows, read a batch at a time."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    damaged = MsaError(f"{source.name} is a damaged or incomplete Parquet file.", "Export it again.")
    try:
        file = pq.ParquetFile(source.random_access(stack), buffer_size=2**20, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        raise damaged from error
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    limits.check_size(source.name, sum(group.total_byte_size for group in groups), source.size)
    fields = [field for field in file.schema_arrow if not field.name.startswith("__index_level_")]
    places = [place for place, field in enumerate(file.schema_arrow) if field in fields]

    def rows() -> Iterator[Row]:
        size = 0
        try:
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                size += batch.nbytes
                limits.check_size(source.name, size, size)
                yield from zip(*(batch.column(place).to_pylist() for place in places), strict=True)
        except (pa.ArrowException, OSError, OverflowError) as error:
            raise damaged from error

    plain_types = [
        field.type.value_type if pa.types.is_dictionary(field.type) else field.type for field in fields
    ]
    types = ["text" if each in (pa.string(), pa.large_string(), pa.null()) else each for each in plain_types]
    return Sheet(unique_names(field.name for field in fields), types, rows(), length=file.metadata.num_rows)
