"""TLS, SASL and ACLs on Apache Kafka, with the topics and rights that docs/security.md lists."""

import os
import subprocess

import pytest
from confluent_kafka import admin

from foreshock_worker.kafka import topics
from tests.kafka.process import FORESHOCK
from tests.kafka.secure import PASSWORD, USERS, certificate, documented, grant, secure_broker
from tests.kafka.site import Site, plain
from tests.kafka.traffic import cascades
from tests.kafka.waiting import wait_for
from tests.worker.alerting.receiver import receiving

pytestmark = pytest.mark.kafka


@pytest.fixture
def broker():
    return secure_broker()


@pytest.fixture
def site(broker):
    with Site(broker.address) as site:
        scheme = admin.ScramCredentialInfo(admin.ScramMechanism.SCRAM_SHA_512, 4096)
        user = admin.UserScramCredentialUpsertion(USERS["SCRAM-SHA-512"], scheme, PASSWORD.encode())
        site.cluster.admin.alter_user_scram_credentials([user])[user.user].result()
        yield site


def sign_in(site, broker, mechanism, authority=None):
    site.flags = ["--brokers", broker.addresses["SECURE"], "--name", site.name]
    site.flags += ["--kafka=security.protocol=SASL_SSL", f"--kafka=sasl.mechanism={mechanism}"]
    site.flags += [f"--kafka=sasl.username={USERS[mechanism]}"]
    site.flags += [f"--kafka=ssl.ca.location={authority or broker.certificate}"]


def make_topics(site):
    for name, partitions, needs, _ in documented("Topics"):
        settings = dict(each.split("=") for each in needs.split())
        count = 1 if partitions == "1" else 2
        topics.ensure(site.cluster, name.replace("NAME", site.name), count, settings)


@pytest.mark.parametrize("mechanism", USERS)
def test_every_command_works_with_the_documented_rights_and_tells_no_secret(
    site, broker, mechanism, tmp_path
):
    grant(site, USERS[mechanism])
    make_topics(site)
    sign_in(site, broker, mechanism)
    env = dict(os.environ)
    if mechanism == "PLAIN":
        env["FORESHOCK_SASL_PASSWORD"] = PASSWORD
    else:
        (tmp_path / "password").write_text(PASSWORD + "\n")
        site.flags += ["--kafka-from-file", f"sasl.password={tmp_path / 'password'}"]
    lines = b"\n".join(plain(*event) for event in cascades("sw1"))
    (tmp_path / "alarms.jsonl").write_bytes(lines)
    site.send_raw([b"unreadable"])

    done = [site.command("send", tmp_path / "alarms.jsonl", "--topic", site.topic, env=env)]
    worker = site.start("--log-level", "debug", "--kafka=debug=security,conf", env=env)
    site.settle()
    done += [site.command("inspect", "--topics", site.topic, env=env)]
    done += [site.command("findings", env=env), site.command("retry", env=env)]
    alerting = forward_one_alert(site, env)
    page = worker.get("/metrics")[1]
    worker.stop()

    assert [each.returncode for each in done] == [0] * 4, [each.stderr for each in done]
    assert "cause" in done[1].stdout and "effect" in done[2].stdout and "Read 1" in done[3].stdout
    assert not site.records(site.names.routed), "the log was not trimmed"
    told = [worker.log, page, alerting, *(each.stdout + each.stderr for each in done)]
    assert not any(PASSWORD in text for text in told)


def test_the_commands_that_only_read_need_only_that_right(site, broker):
    site.send(cascades("sw1"))
    site.start("--partitions", 1)
    site.settle()
    site.stop()
    rights = [[resource, "NAME.", "prefixed", "Read", ""] for resource in ("topic", "group")]
    grant(site, USERS["PLAIN"], rights)
    sign_in(site, broker, "PLAIN")
    env = dict(os.environ, FORESHOCK_SASL_PASSWORD=PASSWORD)

    lines = (["findings"], ["incidents", "--all"], ["history", "--key", "sw1"], ["warnings"])
    done = [site.command(*line, env=env) for line in lines]

    assert [each.returncode for each in done] == [0] * 4, [each.stderr for each in done]
    assert all("cause" in each.stdout for each in done[:3])


def forward_one_alert(site, env):
    with receiving() as receiver:
        command = [*FORESHOCK, "alert", *site.flags, "--alertmanager", receiver.url]
        with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as alert:
            try:
                wait_for(lambda: receiver.alerts and site.records(site.names.alerts), "an alert")
            finally:
                alert.terminate()
            return alert.communicate()[1]


def test_a_wrong_password_or_certificate_ends_the_worker_with_the_reason(site, broker, tmp_path):
    env = dict(os.environ, FORESHOCK_SASL_PASSWORD="wrong-horse-0815")
    sign_in(site, broker, "SCRAM-SHA-512")
    refused = site.launch(env=env)
    sign_in(site, broker, "PLAIN", authority=certificate(tmp_path, "stranger")[1])
    distrusting = site.launch(env=env)

    assert (refused.exit_code(), distrusting.exit_code()) == (1, 1)
    assert "Authentication failed" in refused.log.splitlines()[-1]
    assert "certificate verify failed" in distrusting.log.splitlines()[-1]
    assert "wrong-horse" not in refused.log + distrusting.log


def test_a_topic_that_may_not_be_created_is_named(site, broker):
    grant(site, USERS["PLAIN"])
    sign_in(site, broker, "PLAIN")

    worker = site.launch("--sasl-password", PASSWORD)

    assert worker.exit_code() == 1
    assert f"cannot create the topic {site.names.routed}" in worker.log.splitlines()[-1]
