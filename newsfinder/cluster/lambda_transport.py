"""Batches on AWS Lambda, invoked synchronously. The function's handler is newsfinder.cluster.batch.run_batch."""

import json
import time

import boto3
from botocore import exceptions
from botocore.config import Config

from newsfinder.cluster.batch import WRAP_UP_SECONDS, Event
from newsfinder.cluster.fleet import BatchLost
from newsfinder.errors import NewsfinderError

# Lambda's quotas: an invocation lasts 900 s at most, and its request and its response are each at most 6 MB.
LONGEST_INVOCATION = 900
PAYLOAD_BYTES = 6_000_000
THROTTLED_WAITS = (1, 2, 4, 8, 15, 30, *[60] * 15)  # until any invocation that is in the way has ended


class LambdaTransport:
    most_bytes = PAYLOAD_BYTES - 500_000  # the log goes beside the result

    def __init__(self, function: str, capacity: int) -> None:
        self.function, self.capacity = function, capacity
        config = Config(
            read_timeout=LONGEST_INVOCATION + 10,
            connect_timeout=10,
            tcp_keepalive=True,
            max_pool_connections=capacity,
            retries={"total_max_attempts": 1},  # its own retry could run a batch beside itself
        )
        region = function.split(":")[3] if function.startswith("arn:") and function.count(":") > 3 else None
        try:
            self.client = boto3.client("lambda", region_name=region, config=config)
        except exceptions.NoRegionError as error:
            raise NewsfinderError("name an AWS region: set AWS_DEFAULT_REGION, or give the function's ARN") from error
        except (exceptions.BotoCoreError, ValueError) as error:
            raise self._unusable(error) from error

    def run(self, event: Event) -> Event:
        for wait in THROTTLED_WAITS:
            try:
                return self._invoke(event)
            except exceptions.ClientError as error:
                status = error.response["ResponseMetadata"]["HTTPStatusCode"]
                if status >= 500:
                    raise BatchLost(str(error)) from error
                if status != 429:
                    raise self._unusable(error) from error
            time.sleep(wait)
        raise NewsfinderError(f"Lambda keeps throttling {self.function}: raise its concurrency")

    def _invoke(self, event: Event) -> Event:
        ends_by = time.monotonic() + event["seconds"] + WRAP_UP_SECONDS
        try:
            response = self.client.invoke(FunctionName=self.function, Payload=json.dumps(event).encode())
            body = response["Payload"].read()
        except (exceptions.HTTPClientError, exceptions.IncompleteReadError) as error:
            time.sleep(max(ends_by - time.monotonic(), 0))  # it may still be crawling, and cannot be stopped
            raise BatchLost("the connection to Lambda broke") from error
        except exceptions.BotoCoreError as error:
            raise self._unusable(error) from error
        reply = json.loads(body or "null")
        if isinstance(reply, dict) and response.get("FunctionError"):
            problem = f"{reply.get('errorType', 'error')}: {reply.get('errorMessage')}"
            if reply.get("errorType") in ("Runtime.ImportModuleError", "Runtime.HandlerNotFound"):
                raise self._unusable(problem)
            raise BatchLost(problem)
        if not (isinstance(reply, dict) and reply.keys() & {"result", "error"}):
            raise self._unusable("its handler is not newsfinder.cluster.batch.run_batch")
        return reply

    def _unusable(self, cause: object) -> NewsfinderError:
        return NewsfinderError(f"the Lambda function {self.function} cannot be used: {cause}")

    def close(self) -> None:
        self.client.close()
