"""The JSON API. Every route only reads."""

import asyncio
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Mapping

import orjson
from aiohttp import web

from foreshock.globs import matcher
from foreshock_worker.errors import did_you_mean, quoted
from foreshock_worker.web.board import Board
from foreshock_worker.web.document import ranked
from foreshock_worker.web.follower import Follower
from foreshock_worker.web.shelf import Entry

# The first of each is the default.
STATES = {
    "rule": ("live", "retired"),
    "group": ("live", "retired"),
    "warning": ("open", "hit", "miss"),
    "incident": ("open", "closed"),
}
PARAMETERS = ("key", "type", "state", "limit", "cursor")
USUAL_ITEMS, MOST_ITEMS = 100, 1000
# The page lists rules without these, and asks for a rule whole when it is opened.
EVIDENCE = ("lags", "text", "last_seen", "version", "change")
ENTRIES_A_WRITE = 500
JSON = "application/json"


class Api:
    def __init__(self, follower: Follower) -> None:
        self._follower = follower

    def routes(self) -> list[web.RouteDef]:
        kinds = f"/api/{{kind:{'|'.join(STATES)}}}s"
        return [
            web.get(kinds, self._list),
            web.get(kinds + "/{id}", self._one),
            web.get("/api/record", self._record),
            web.get("/api/status", self._status),
            web.get("/changes", self._changes),
        ]

    @property
    def _board(self) -> Board:
        """Half-way through a topic, what closed last week looks open."""
        if (board := self._follower.board) is None:
            reason = self._follower.status()["trouble"] or "still reading the topics"
            raise _refusal(web.HTTPServiceUnavailable, reason)
        return board

    async def _list(self, request: web.Request) -> web.Response:
        kind, query = request.match_info["kind"], request.query
        for name in query:
            if name not in PARAMETERS:
                raise _wrong(f"unknown parameter {quoted(name)}{did_you_mean(name, PARAMETERS)}")
        states = _states(kind, query.getall("state", []))
        is_wanted = _filter(states, query.getall("key", []), query.getall("type", []))
        limit = _limit(query)
        entries = self._board.first(kind, limit + 1, is_wanted, _rank_in(query))
        items = [orjson.Fragment(entry.body) for entry in entries[:limit]]
        cursor = _cursor_at(entries[limit - 1]) if len(entries) > limit else None
        return _json({"items": items, "next": cursor})

    async def _one(self, request: web.Request) -> web.Response:
        kind, id = request.match_info["kind"], request.match_info["id"]
        if (entry := self._board.get(kind, id)) is None:
            raise _refusal(web.HTTPNotFound, f"no {kind} {quoted(id)} is held")
        return web.Response(body=entry.body, content_type=JSON)

    async def _record(self, _request: web.Request) -> web.Response:
        return _json(self._board.score())

    async def _status(self, _request: web.Request) -> web.Response:
        return _json(self._follower.status())

    async def _changes(self, request: web.Request) -> web.StreamResponse:
        """The page's own feed. It is written in pieces, as the first one holds every rule."""
        board, status = self._follower.board, self._follower.status()
        if board is None:
            return _json({"status": status})
        cursor, is_whole, changed, departed = board.changes(request.query.get("after", ""))
        head = {"status": status, "cursor": cursor, "is_whole": is_whole, "departed": departed}
        response = web.StreamResponse(headers={"Content-Type": JSON})
        await response.prepare(request)
        await response.write(orjson.dumps(head)[:-1] + b',"changed":[')
        for start in range(0, len(changed), ENTRIES_A_WRITE):
            piece = b",".join(map(_in_brief, changed[start : start + ENTRIES_A_WRITE]))
            await response.write(b"," * bool(start) + piece)
            await asyncio.sleep(0)
        await response.write_eof(b"]}")
        return response


def _in_brief(entry: Entry) -> bytes:
    if entry.state != "live":
        return entry.body
    finding = ranked(entry.record())
    for field in EVIDENCE:
        finding.pop(field, None)
    return orjson.dumps(finding)


def _states(kind: str, given: list[str]) -> set[str]:
    usual, *others = STATES[kind]
    meanings = {state: [state] for state in STATES[kind]}
    meanings |= {"open": [usual], "closed": others, "all": [usual, *others]}
    for name in given:
        if name not in meanings:
            raise _wrong(f"state: expected one of {', '.join(meanings)}, not {quoted(name)}")
    return {state for name in given or [usual] for state in meanings[name]}


def _filter(states: set[str], keys: list[str], types: list[str]) -> Callable[[Entry], bool]:
    is_key, is_type = matcher(tuple(keys)), matcher(tuple(types))
    return lambda entry: (
        entry.state in states
        and (not keys or any(map(is_key, entry.keys)))
        and (not types or any(map(is_type, entry.types)))
    )


def _limit(query: Mapping[str, str]) -> int:
    given = query.get("limit", str(USUAL_ITEMS))
    if not (given.isdecimal() and len(given) < 10 and 1 <= int(given) <= MOST_ITEMS):
        raise _wrong(f"limit: expected a number from 1 to {MOST_ITEMS}, not {quoted(given)}")
    return int(given)


def _cursor_at(entry: Entry) -> str:
    return urlsafe_b64encode(f"@{entry.rank}".encode()).decode().rstrip("=")


def _rank_in(query: Mapping[str, str]) -> str:
    if not (cursor := query.get("cursor")):
        return ""
    try:
        if (rank := urlsafe_b64decode(cursor + "==").decode()).startswith("@"):
            return rank[1:]
    except ValueError:
        pass
    raise _wrong(f"cursor: expected the `next` of an earlier answer, not {quoted(cursor)}")


def _json(value: object) -> web.Response:
    return web.Response(body=orjson.dumps(value), content_type=JSON)


def _refusal(status: type[web.HTTPError], reason: str) -> web.HTTPError:
    return status(text=orjson.dumps({"error": reason}).decode(), content_type=JSON)


def _wrong(reason: str) -> web.HTTPError:
    return _refusal(web.HTTPBadRequest, reason)
