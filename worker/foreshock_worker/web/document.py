"""The page as one document, which loads nothing from anywhere.

Data goes into it as JSON, and its script puts names into the document only as text. Its security
policy allows that script and nothing else.
"""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from posixpath import dirname, join, normpath
from string import Template
from typing import Any

import orjson

from foreshock.records import Finding
from foreshock_worker.ranking import strength

STYLES = ("base.css", "tables.css", "pictures.css")
IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)


def document(data: dict[str, Any]) -> str:
    """`data["source"]` is `report`, `backtest` or `live`. Only the last may ask its server."""
    script = _script()
    return Template(_asset("page.html")).substitute(
        style="\n".join(map(_asset, STYLES)),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        connect="'self'" if data["source"] == "live" else "'none'",
        # With no "<" in it, no name can close the element that holds it.
        data=orjson.dumps(data).decode().replace("<", "\\u003c"),
    )


def ranked(record: Finding) -> Finding:
    """A record as the page takes it: a rule also has the figure that it is listed by."""
    return record | {"strength": round(strength(record), 6)} if record["kind"] == "rule" else record


@cache
def _script() -> str:
    """The modules as one, each after those that it imports: a file cannot import another."""
    modules: dict[str, str] = {}

    def add(path: str) -> None:
        source = _asset(path)
        for imported in IMPORT.findall(source):
            if (other := normpath(join(dirname(path), imported))) not in modules:
                add(other)
        modules[path] = re.sub(r"^export ", "", IMPORT.sub("", source), flags=re.MULTILINE)

    add("main.js")
    return "\n".join(modules.values())


def _asset(path: str) -> str:
    return files("foreshock_worker.web").joinpath(f"page/{path}").read_text(encoding="utf-8")
