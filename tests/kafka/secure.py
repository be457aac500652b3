"""A broker with TLS, SASL, ACLs and the rules of hosted services, and the docs on using one."""

import atexit
import re
import subprocess
import tempfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from confluent_kafka import admin

from tests.data import ROOT
from tests.kafka import java
from tests.kafka.broker import Broker

PASSWORD = "correct-horse-4711"
USERS = {"PLAIN": "paula", "SCRAM-SHA-512": "sam"}
LOGIN = "org.apache.kafka.common.security"
RESOURCES = {"topic": "TOPIC", "group": "GROUP", "transactional id": "TRANSACTIONAL_ID"}


@cache
def secure_broker():
    """One for the whole run. Its listener SECURE needs a sign-in, and shows `certificate`."""
    stack = ExitStack()
    atexit.register(stack.close)
    key, public = certificate(Path(stack.enter_context(tempfile.TemporaryDirectory())), "broker")
    logins = {
        "plain": f'plain.PlainLoginModule required user_{USERS["PLAIN"]}="{PASSWORD}"',
        "scram-sha-512": "scram.ScramLoginModule required",
        "oauthbearer": "oauthbearer.OAuthBearerLoginModule required",
    }
    settings = {
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        # Whoever comes by the plain listener, as the test itself does.
        "super.users": "User:ANONYMOUS",
        "create.topic.policy.class.name": "HostedPolicy",
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": key,
        "sasl.enabled.mechanisms": ",".join(logins).upper(),
        "listener.name.secure.oauthbearer.sasl.server.callback.handler.class": "TokenCheck",
    }
    for mechanism, login in logins.items():
        settings[f"listener.name.secure.{mechanism}.sasl.jaas.config"] = f"{LOGIN}.{login};"
    broker = Broker(settings=settings, listeners={"SECURE": "SASL_SSL"}, classes=java.plugins())
    broker.certificate = public
    return stack.enter_context(broker)


def certificate(folder, name):
    key, public = folder / f"{name}.key", folder / f"{name}.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={name}"]
    request += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", public]
    subprocess.run(["openssl", *request], check=True, capture_output=True)
    key.write_text(key.read_text() + public.read_text())
    return key, public


def section(heading):
    return (ROOT / "docs/security.md").read_text().split(f"## {heading}\n")[1].split("\n## ")[0]


def documented(heading):
    """The rows of the table under a heading."""
    rows = [line.replace("`", "").split("|")[1:-1] for line in section(heading).splitlines()]
    return [[cell.strip() for cell in row] for row in rows if row][2:]


def grant(site, user, rights=None):
    """Give a user the documented rights, or others in the same form."""
    bindings = [
        admin.AclBinding(
            RESOURCES[resource],
            name.replace("INPUT", site.topic).replace("NAME", site.name),
            pattern.upper(),
            f"User:{user}",
            "*",
            re.sub("(?<=[a-z])(?=[A-Z])", "_", operation).upper(),
            "ALLOW",
        )
        for resource, name, pattern, operations, _ in rights or documented("ACLs")
        for operation in operations.split(", ")
    ]
    for answer in site.cluster.admin.create_acls(bindings).values():
        answer.result()
