"""Where findings are written, and in what form."""

import os
from dataclasses import dataclass

from foreshock.values import one_of, setting, text

FORMATS = ("table", "jsonl", "csv", "html")


@dataclass(frozen=True)
class Output:
    format: str | None = setting(
        None,
        one_of(*FORMATS),
        "table, jsonl, csv or html: a table, unless the extension of --output names another",
    )
    output: str | None = setting(None, text, "a file to write, in place of standard output")

    @property
    def chosen_format(self) -> str:
        extension = os.path.splitext(self.output or "")[1].removeprefix(".").lower()
        return self.format or (extension if extension in FORMATS else "table")
