"""Where findings are written, and in what form."""

import os
from dataclasses import dataclass

from foreshock.values import one_of, setting, text
from foreshock_worker.errors import UsageError

FORMATS = ("table", "jsonl", "csv", "html")
EXTENSIONS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".html": "html", ".htm": "html"}
# A table under one of these names would be a file that its own program cannot open.
NOT_WRITTEN = (".json", ".tsv", ".xls", ".xlsx", ".ods", ".pdf", ".xml", ".parquet", ".gz")


@dataclass(frozen=True)
class Output:
    format: str | None = setting(
        None,
        one_of(*FORMATS),
        "table, jsonl, csv or html: a table, unless the extension of --output names another",
    )
    output: str | None = setting(None, text, "a file to write, in place of standard output")

    def __post_init__(self) -> None:
        if self._extension in NOT_WRITTEN and not self.format:
            advice = "end the name with .csv, .jsonl, .html or .txt, or give --format"
            raise UsageError(f"output: findings are not written as {self._extension}; {advice}")

    @property
    def chosen_format(self) -> str:
        return self.format or EXTENSIONS.get(self._extension, "table")

    @property
    def _extension(self) -> str:
        return os.path.splitext(self.output or "")[1].lower()
