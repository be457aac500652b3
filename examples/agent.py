"""A Faust app of your own that acts on Foreshock's warnings.

python examples/agent.py worker --without-web
"""

import logging
import os
import sys
from datetime import UTC, datetime

import faust
from confluent_kafka.admin import AdminClient

BROKERS = os.environ.get("FORESHOCK_BROKERS", "127.0.0.1:9092")
NAME = os.environ.get("FORESHOCK_NAME", "foreshock")
TOPIC = f"{NAME}.warnings"

app = faust.App(
    f"{NAME}-responder",
    broker=[f"kafka://{broker}" for broker in BROKERS.split(",")],
    # Only this makes Faust read with read_committed, and so skip what a worker has aborted.
    processing_guarantee="exactly_once",
    topic_allow_declare=False,
    topic_disable_leader=True,
    # Unless it is given --without-web, Faust serves on port 6066, by default to any host.
    web_bind="127.0.0.1",
)
warnings = app.topic(TOPIC, key_type=str, value_serializer="json")
log = logging.getLogger("responder")


@app.agent(warnings)
async def respond(stream):
    async for warning in stream:
        # The topic also has hits, misses, and the open records of warnings that are long past.
        current = datetime.fromisoformat(warning["until"]) > datetime.now(UTC)
        if warning["state"] == "open" and current and warning["expect"] == "trip":
            log.warning("Start the standby for %s: %s", warning["key"], warning["text"])


if __name__ == "__main__":
    # A broker may create a topic that Faust subscribes to, with settings that the worker refuses.
    if TOPIC not in AdminClient({"bootstrap.servers": BROKERS}).list_topics(timeout=30).topics:
        sys.exit(f"There is no {TOPIC} yet. Start `foreshock run` first.")
    app.main()
