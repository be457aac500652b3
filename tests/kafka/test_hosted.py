"""Hosted services' topic rules and sign-ins, imitated on Apache Kafka. No service is contacted."""

import base64
import json
import os
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from foreshock_worker.errors import UsageError
from foreshock_worker.kafka import msk
from tests.kafka.agreement import assert_agrees, mine
from tests.kafka.secure import PASSWORD, grant, section, secure_broker
from tests.kafka.site import Site
from tests.kafka.traffic import cascades

MIB = 2**20
ACCESS_KEY = "MADEUPACCESSKEY"


def aws_environment(**credentials):
    """AWS's library finds nothing but these variables: no file, container or machine's role."""
    ours = {name: value for name, value in os.environ.items() if name in ("PATH", "PYTHONPATH")}
    files = ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "AWS_CREDENTIAL_FILE", "BOTO_CONFIG")
    closed = dict.fromkeys(files, os.devnull) | {"AWS_EC2_METADATA_DISABLED": "true"}
    return ours | closed | credentials


def example(heading):
    return section(heading).split("```toml\n")[1].split("```")[0]


def use_secure_listener(site, config, text, user):
    broker = secure_broker()
    before, _, properties = text.partition("[kafka]\n")
    config.write_text(f'{before}[kafka]\nssl.ca.location = "{broker.certificate}"\n{properties}')
    site.flags = ["--brokers", broker.addresses["SECURE"], "--name", site.name, "--config", config]
    grant(site, user)
    grant(site, user, [["topic", "NAME.", "prefixed", "Create", "its own topics"]])


def assert_mines(site, env=None):
    site.send(events := cascades("sw1"))
    worker = site.start("--partitions", 1, "--log-level", "debug", env=env)
    assert_agrees(site, mine(events))
    assert not site.records(site.names.routed), "the log was not trimmed"
    return worker


@pytest.mark.kafka
@pytest.mark.parametrize(
    ("service", "segment_bytes"), [("confluent", 64 * MIB), ("serverless", 1024 * MIB)]
)
def test_the_worker_runs_within_a_services_rules_for_topics(service, segment_bytes):
    with Site(secure_broker().address, prefix=service) as site:
        site.alter(site.topic, max_message_bytes=8 * MIB)
        site.send_raw([unreadable := os.urandom(8 * MIB - 1000)])

        assert_mines(site)

        assert site.cluster.settings(site.names.state)["segment.bytes"] == str(segment_bytes)
        [rejected] = site.records(site.names.rejected)
        assert len(rejected) > 7 * MIB and unreadable.startswith(rejected.value())


@pytest.mark.kafka
def test_a_cluster_that_refuses_what_the_state_needs_ends_the_worker_with_the_reason():
    with Site(secure_broker().address, prefix="forgetful") as site:
        worker = site.launch()
        assert worker.exit_code() == 1
        assert f"cannot create the topic {site.names.routed}: retention." in worker.log


@pytest.mark.kafka
def test_the_worker_signs_in_with_iam_or_says_why_it_cannot(tmp_path):
    text = example("Amazon MSK with IAM").partition("\n")[2]
    assert "brokers" not in text
    env = aws_environment(AWS_ACCESS_KEY_ID=ACCESS_KEY, AWS_SECRET_ACCESS_KEY=PASSWORD)
    with Site(secure_broker().address) as site:
        use_secure_listener(site, tmp_path / "foreshock.toml", text, ACCESS_KEY)
        nameless = site.command("findings", env=aws_environment())
        elsewhere = site.command("findings", "--msk-region", "us-east-1", env=env)

        worker = assert_mines(site, env)

    assert nameless.returncode == 1 and "no AWS credentials: none were found" in nameless.stderr
    assert elsewhere.returncode == 1 and "invalid_token" in elsewhere.stderr
    assert PASSWORD not in worker.log and "Signature" not in worker.log


def test_iam_without_its_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "aws_msk_iam_sasl_signer", None)
    with pytest.raises(UsageError, match="`msk` extra"):
        msk.sign_in("eu-west-1")


class TokenEndpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        client, secret = base64.b64decode(self.headers["Authorization"][6:]).decode().split(":")
        parts = ({"alg": "none"}, {"sub": client, "exp": int(time.time()) + 3600}, "unsigned")
        encoded = (base64.urlsafe_b64encode(json.dumps(each).encode()) for each in parts)
        granted = {"access_token": b".".join(encoded).decode().replace("=", "")}
        status, body = (200, granted) if secret == PASSWORD else (401, {"error": "invalid_client"})
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def token_endpoint():
    with ThreadingHTTPServer(("127.0.0.1", 0), TokenEndpoint) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.mark.kafka
def test_the_worker_signs_in_with_the_documented_oidc_settings(tmp_path):
    config, secret = tmp_path / "foreshock.toml", tmp_path / "secret"
    env = os.environ | {"no_proxy": "127.0.0.1"}
    with token_endpoint() as url, Site(secure_broker().address) as site:
        text = example("OIDC").replace("https://login.example.net", url)
        assert url in text
        text = text.replace("/run/secrets/oidc-secret", str(secret))
        use_secure_listener(site, config, text, "foreshock")
        secret.write_text("wrong-horse-0815")
        refused = site.command("findings", env=env)
        secret.write_text(PASSWORD)

        worker = assert_mines(site, env)

    assert refused.returncode == 1 and "cannot sign in" in refused.stderr
    assert PASSWORD not in worker.log and "wrong-horse" not in refused.stderr
