"""Small files that stand for large tables. Their size is counted before it costs any memory."""

from __future__ import annotations

import gzip
import io
import zlib
from collections.abc import Iterator
from typing import IO

from knnpraat.errors import KnnPraatError
from knnpraat.formats.disk import require_within_limit

# For a workbook or a sparse ARFF file, which leave most of their cells unwritten.
CELL_LIMIT = 50_000_000
_GZIP = b"\x1f\x8b"
_CHUNK_SIZE = 1 << 20
_WORTH_KEEPING = 100_000_000  # bytes; a larger file is counted first, and then unpacked again


def require_within_cell_limit(rows: int, columns: int, source: object) -> None:
    if rows * columns > CELL_LIMIT:
        raise KnnPraatError(
            f"{source} spans too many cells: the limit for its format is "
            f"{CELL_LIMIT // 10**6} million, counting empty ones and zeros. Keep only the rows and "
            "columns that you need, or save it as .csv."
        )


def chunks(file: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    while chunk := file.read(_CHUNK_SIZE):
        yield chunk


def unpacked(data: bytes, source: object) -> bytes:
    """What a .gz file holds; any other data as it is."""
    if not data.startswith(_GZIP):
        return data
    kept, size = [], 0
    try:
        for chunk in chunks(gzip.GzipFile(fileobj=io.BytesIO(data))):
            size += len(chunk)
            require_within_limit(size, source)
            if size <= _WORTH_KEEPING:
                kept.append(chunk)
    except (OSError, EOFError, zlib.error) as error:
        raise KnnPraatError(
            f"{source} is a .gz file that is damaged or cut short. Copy or pack it again."
        ) from error
    if size <= _WORTH_KEEPING:
        return b"".join(kept)
    return gzip.GzipFile(fileobj=io.BytesIO(data)).read(size)
