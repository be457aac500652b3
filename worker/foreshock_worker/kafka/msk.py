"""Signs in to Amazon MSK with IAM. AWS's own library finds the credentials and makes the token."""

import logging
import time
from functools import lru_cache
from typing import Any

from confluent_kafka import KafkaError, KafkaException

from foreshock_worker.errors import UsageError

# A token lasts 15 minutes. Clients that start together share one, to spare AWS's rate limits.
SHARED_FOR_S = 60

# At the debug level, AWS's library logs all that a token is made of.
logging.getLogger("botocore").setLevel(logging.WARNING)


def sign_in(region: str) -> dict[str, Any]:
    """The client properties. Raises KafkaException if AWS gives no credentials just now."""
    # confluent-kafka hides why its callback failed, so the first token is made here.
    _token(region)
    return {
        "security.protocol": "SASL_SSL",
        "sasl.mechanism": "OAUTHBEARER",
        "oauth_cb": lambda _: _token(region),
    }


def _token(region: str) -> tuple[str, float]:
    """The token, and the time in seconds at which it expires."""
    return _signed(region, int(time.time() // SHARED_FOR_S))


@lru_cache(maxsize=1)
def _signed(region: str, _period: int) -> tuple[str, float]:
    try:
        from aws_msk_iam_sasl_signer import MSKAuthTokenProvider
    except ImportError:
        raise UsageError("msk-region: install foreshock with its `msk` extra") from None
    try:
        token, expiry_ms = MSKAuthTokenProvider.generate_auth_token(region)
    except Exception as error:
        # Where the signer finds no credentials, it fails on reading an attribute of None.
        reason = "none were found" if isinstance(error, AttributeError) else error
        refusal = KafkaError(KafkaError._AUTHENTICATION, f"no AWS credentials: {reason}")
        raise KafkaException(refusal) from None
    return token, expiry_ms / 1000
