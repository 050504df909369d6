"""What `dispatch`, `worker` and `daemon --dispatch` share: their options, and the extras that they need."""

import argparse
import math
import os
from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING

from newsfinder.errors import InputError, NewsfinderError

if TYPE_CHECKING:
    from newsfinder.cluster.fleet import Transport

DEFAULT_REDIS = "redis://localhost:6379"
DEFAULT_INVOCATIONS = 20
MOST = 1000  # stations in a batch, and invocations at once
_EXTRAS = {"cluster": ("rq", "redis"), "lambda": ("boto3",)}


def require(extra: str) -> None:
    if missing := [name for name in _EXTRAS[extra] if not find_spec(name)]:
        raise NewsfinderError(f"this needs {' and '.join(missing)}. Install with: pip install 'newsfinder[{extra}]'")


def add_redis_option(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--redis", metavar="URL", help=f"default: NEWSFINDER_REDIS_URL, or else {DEFAULT_REDIS}")


def redis_url(opts: argparse.Namespace) -> str:
    url: str = (opts.redis or os.environ.get("NEWSFINDER_REDIS_URL") or DEFAULT_REDIS).strip()
    return url if "://" in url else f"redis://{url}"


def _count(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text[:12]) <= MOST):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 to {MOST}")
    return int(text)


def add_fleet_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("many machines")
    add_redis_option(group)
    group.add_argument("--batch", type=_count, metavar="N", help="at most N stations in a batch (default: 100)")
    group.add_argument(
        "--lambda", dest="function", metavar="FUNCTION", help="run the batches on this AWS Lambda function instead"
    )
    group.add_argument(
        "--invocations", type=_count, metavar="N", help=f"with --lambda: N at once (default: {DEFAULT_INVOCATIONS})"
    )


def check_fleet_options(opts: argparse.Namespace) -> None:
    if opts.function and opts.redis:
        raise InputError("give --redis or --lambda, not both")
    if opts.function == "":
        raise InputError("--lambda needs the function's name or ARN")
    if opts.invocations and not opts.function:
        raise InputError("--invocations goes with --lambda; with Redis, the number of workers decides")
    require("lambda" if opts.function else "cluster")


def open_transport(
    opts: argparse.Namespace, say: Callable[[str], None], worker_patience: float = math.inf
) -> "Transport":
    if opts.function:
        from newsfinder.cluster.lambda_transport import LambdaTransport

        return LambdaTransport(opts.function, opts.invocations or DEFAULT_INVOCATIONS)
    from newsfinder.cluster.redis_transport import RedisTransport

    return RedisTransport(redis_url(opts), say, worker_patience)
