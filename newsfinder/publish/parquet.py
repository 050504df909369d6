"""Lines of output as Parquet, with typed columns. It needs pyarrow, which the `parquet` extra installs."""

from collections.abc import Sequence
from datetime import datetime
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from newsfinder.publish.formats import Line, Writer

_GROUP_LINES = 5_000  # held in memory at once
_TIMES = ("published", "modified", "fetched", "removed")
_PLACE = pa.struct(
    dict.fromkeys(("name", "kind", "state", "county", "country"), pa.string())
    | {"latitude": pa.float64(), "longitude": pa.float64(), "focus": pa.bool_()}
)
_TYPES = {  # the other fields are text
    **dict.fromkeys(_TIMES, pa.timestamp("ms", "UTC")),
    **dict.fromkeys(("authors", "tags", "categories"), pa.list_(pa.string())),
    **dict.fromkeys(("paywalled", "partial", "syndicated"), pa.bool_()),
    **dict.fromkeys(("distance_miles", "rank", "latitude", "longitude"), pa.float64()),
    "places": pa.list_(_PLACE),
    "newsrooms": pa.int32(),
    "also_on": pa.list_(pa.struct(dict.fromkeys(("id", "station", "title", "url"), pa.string()))),
}


class ParquetWriter(Writer):
    def __init__(self, file: IO[bytes], fields: Sequence[str]) -> None:
        super().__init__(file)
        self._schema = pa.schema({name: _TYPES.get(name, pa.string()) for name in fields})
        self._writer: Any = None
        self._rows: list[Line] = []

    def write(self, line: Line) -> None:
        self._rows.append({**line, **{name: datetime.fromisoformat(line[name]) for name in _TIMES if line[name]}})
        if len(self._rows) == _GROUP_LINES:
            self._write_group()

    def finish(self) -> None:
        self._write_group()
        self._writer.close()
        self.file.flush()

    def _write_group(self) -> None:
        self._writer = self._writer or pq.ParquetWriter(self.file, self._schema, compression="zstd")
        if self._rows:
            self._writer.write_table(pa.Table.from_pylist(self._rows, self._schema))
        self._rows = []
