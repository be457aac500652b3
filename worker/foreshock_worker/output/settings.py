"""Where findings are written, and in what form."""

from dataclasses import dataclass
from pathlib import PurePath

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
        extension = PurePath(self.output or "").suffix.removeprefix(".").lower()
        return self.format or (extension if extension in FORMATS else "table")
