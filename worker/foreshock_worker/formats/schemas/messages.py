"""Turns Protobuf messages into plain objects. `MessageToDict` is too slow, and drops zeros."""

from typing import Any

from google.protobuf import json_format, message_factory
from google.protobuf.message import DecodeError

from foreshock_worker.formats.fields import Millis, Unset
from foreshock_worker.formats.rejection import MOST_VALUES, Rejection
from foreshock_worker.formats.unparsed import unparsed

WELL_KNOWN = "google.protobuf."
AS_JSON = ("Struct", "Value", "ListValue", "Duration")


class MessageType:
    """`as_json` gives Protobuf's JSON names, and enums as numbers, in place of their own names.

    `known` holds the types made so far, since they may refer to each other.
    """

    def __init__(self, descriptor: Any, as_json: bool, known: dict[str, "MessageType"]) -> None:
        known[descriptor.full_name] = self
        self.from_string = message_factory.GetMessageClass(descriptor).FromString
        is_well_known = descriptor.full_name.startswith(WELL_KNOWN)
        self.well_known = descriptor.name if is_well_known else None
        self.members = tuple([Member(field, as_json, known) for field in descriptor.fields])

    def parse(self, payload: bytes) -> Any:
        try:
            return self.plain(self.from_string(payload), [MOST_VALUES])
        except (DecodeError, ValueError, json_format.Error) as error:
            raise unparsed(payload, "protobuf", error) from None

    def plain(self, message: Any, room: list[int]) -> Any:
        """`room` holds how many more values the whole message may have."""
        if self.well_known is not None:
            if self.well_known == "Timestamp":
                return Millis(message.seconds * 1000 + message.nanos // 1_000_000)
            if self.well_known in AS_JSON:
                return json_format.MessageToDict(message)
            if self.well_known.endswith("Value"):  # A wrapper, such as StringValue.
                return message.value
        fields = {}
        for member in self.members:
            if not member.has_presence or message.HasField(member.attribute):
                fields[member.name] = member.plain(getattr(message, member.attribute), room)
        return fields


class Member:
    """One field of a message type."""

    def __init__(self, field: Any, as_json: bool, known: dict[str, MessageType]) -> None:
        self.attribute = field.name
        self.name = field.json_name if as_json else field.name
        self.is_map = bool(field.message_type and field.message_type.GetOptions().map_entry)
        self.is_list = field.is_repeated and not self.is_map
        item = field.message_type.fields_by_name["value"] if self.is_map else field
        self.type = None
        if (inner := item.message_type) is not None:
            self.type = known.get(inner.full_name) or MessageType(inner, as_json, known)
        enum = None if as_json else item.enum_type
        self.names = {} if enum is None else {each.number: each.name for each in enum.values}
        self.has_presence = field.has_presence

    def plain(self, value: Any, room: list[int]) -> Any:
        if not (self.is_map or self.is_list):
            return self._item(value, room)
        room[0] -= len(value) * (1 if self.type is None else 2 + len(self.type.members))
        if room[0] < 0:
            raise Rejection("too_large", f"it holds over {MOST_VALUES:,} values")
        if self.is_map:
            return {str(key): self._item(value[key], room) for key in value}
        return [self._item(each, room) for each in value]

    def _item(self, value: Any, room: list[int]) -> Any:
        if self.type is not None:
            return self.type.plain(value, room)
        if self.names:
            return self.names.get(value, value)
        return Unset() if type(value) is int and value == 0 and not self.has_presence else value
