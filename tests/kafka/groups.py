"""Tells a group's coordinator that its members are gone, to spare a test the wait for a timeout."""

import socket
import struct

from foreshock_worker.kafka import clients

LEAVE_GROUP = 13


def describe(cluster, role):
    group = clients.group_of(cluster.connection, role)
    return cluster.admin.describe_consumer_groups([group], request_timeout=30)[group].result()


def end_sessions(cluster, roles):
    """librdkafka has no call that removes another member, so this writes the request itself."""
    for group in (describe(cluster, role) for role in roles):
        with socket.create_connection((group.coordinator.host, group.coordinator.port)) as link:
            for member in group.members:
                names = ("test", group.group_id, member.member_id)
                request = struct.pack(">hhi", LEAVE_GROUP, 0, 0)
                request += b"".join(struct.pack(">h", len(name)) + name.encode() for name in names)
                link.sendall(struct.pack(">i", len(request)) + request)
                # The answer's length, the request's number and an error code.
                link.recv(10, socket.MSG_WAITALL)
