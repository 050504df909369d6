"""Batches through RQ and Redis: the dispatcher's side, and the keys that it shares with the workers.

RQ would notice a dead worker only after more than a minute, and a dead dispatcher never. So both give a sign of life
each second. A worker that cannot give its own stops its crawl before the dispatcher gives the batch to another.
"""

import contextlib
import math
import threading
import time
from collections.abc import Callable
from urllib.parse import urlsplit
from uuid import uuid4

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry
from rq import Queue, Worker
from rq.exceptions import InvalidJobOperation
from rq.job import Job, JobStatus
from rq.serializers import JSONSerializer

from newsfinder.cluster.batch import WRAP_UP_SECONDS, Event
from newsfinder.cluster.fleet import BatchLost
from newsfinder.errors import InputError, NewsfinderError

QUEUE = "newsfinder"
DISPATCHER = "newsfinder:dispatcher"  # holds the dispatcher's token, with which the ids of its jobs begin
BEAT = "newsfinder:beat:"  # with a job's id appended: exists while a worker runs that job
# All in seconds.
TIMEOUT = 2
BEAT_LASTS = 2
WORKER_GIVES_UP = 4
LOST_AFTER = 7  # a batch counts as lost this long after its worker's last sign of life has expired
DISPATCHER_LASTS = 10
REDIS_PATIENCE = 30
NO_WORKER_AFTER = 5
POLL = 0.2


def shown(url: str) -> str:
    """Without its password."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def connect(url: str, timeout: float = TIMEOUT) -> Redis:
    try:
        redis = Redis.from_url(url, socket_timeout=timeout, socket_connect_timeout=TIMEOUT, retry=Retry(NoBackoff(), 0))
        redis.ping()
    except (ValueError, TypeError):
        raise InputError("the address of Redis must look like redis://HOST:6379, or rediss:// for TLS") from None
    except RedisError as error:
        raise NewsfinderError(
            f"Redis at {shown(url)} cannot be used ({str(error).rstrip('.')}). "
            "Start it, or name another with --redis or NEWSFINDER_REDIS_URL"
        ) from error
    return redis


class RedisTransport:
    most_bytes = 32_000_000

    def __init__(self, url: str, say: Callable[[str], None], worker_patience: float = math.inf) -> None:
        self.url, self.say, self.worker_patience = url, say, worker_patience
        self.redis = connect(url, timeout=REDIS_PATIENCE)
        self.queue = Queue(QUEUE, connection=self.redis, serializer=JSONSerializer)
        self.capacity = 1
        self._token, self._closed, self._is_ours = uuid4().hex, threading.Event(), True
        self._jobs: dict[str, Job] = {}
        self._worked_at, self._told = -math.inf, threading.Lock()
        try:
            self._become_dispatcher()
        except RedisError as error:
            raise self._down(error) from error
        threading.Thread(target=self._stay_dispatcher, daemon=True).start()

    def _become_dispatcher(self) -> None:
        """Waits for the key of a killed dispatcher to expire. If the key is renewed instead, that one is alive."""
        left = math.inf
        while not self._renew():
            if left < (left := self.redis.pttl(DISPATCHER)) or left == -1:
                raise self._taken()
            time.sleep(POLL)
        self.queue.empty()  # type: ignore[no-untyped-call]  # what a killed one left

    def _renew(self) -> bool:
        self.redis.set(DISPATCHER, self._token, nx=True, ex=DISPATCHER_LASTS)
        if is_ours := self.redis.get(DISPATCHER) == self._token.encode():
            self.redis.expire(DISPATCHER, DISPATCHER_LASTS)
            self.capacity = Worker.count(queue=self.queue) + 1  # one more waits for whoever is done first
        return is_ours

    def _stay_dispatcher(self) -> None:
        while not self._closed.wait(1):
            with contextlib.suppress(RedisError):  # each batch finds that out for itself
                self._is_ours = self._renew()

    def _taken(self) -> NewsfinderError:
        return NewsfinderError(
            f"another dispatcher is using Redis at {shown(self.url)}, and two could not pace a site together. "
            "Wait for it to end, or stop it"
        )

    def _down(self, error: RedisError) -> NewsfinderError:
        return NewsfinderError(f"Redis at {shown(self.url)} is down ({str(error).rstrip('.')})")

    def run(self, event: Event) -> Event:
        job = self.queue.create_job(
            "newsfinder.cluster.worker.run_job",
            args=(event,),
            job_id=f"{self._token}-{uuid4().hex}",
            description="a batch",
            timeout=int(event["seconds"]) + 2 * WRAP_UP_SECONDS,
            result_ttl=3600,
            failure_ttl=3600,
        )
        self._jobs[job.id] = job
        try:
            return self._complete(job)
        finally:
            self._withdraw(job)

    def _complete(self, job: Job) -> Event:
        sent_at = answered_at = alive_at = time.monotonic()
        is_sent = False
        while not self._closed.wait(POLL if is_sent else 0):
            if not self._is_ours:
                raise self._taken()
            try:
                if not is_sent:
                    is_sent = True  # if that turns out wrong, it counts as lost
                    self.queue.enqueue_job(job)
                if reply := self._reply(job):
                    return reply
                answered_at = time.monotonic()
                if self.redis.exists(BEAT + job.id):
                    alive_at = self._worked_at = answered_at
                elif self.queue.get_job_position(job.id) is not None:
                    alive_at = answered_at
                    self._check_wait(answered_at - max(sent_at, self._worked_at))
                elif answered_at - alive_at > LOST_AFTER:
                    raise BatchLost("its worker is gone" if self.redis.exists(job.key) else "Redis has forgotten it")
            except RedisError as error:
                if time.monotonic() - answered_at > REDIS_PATIENCE:
                    raise self._down(error) from error
        raise BatchLost("the dispatcher has stopped")

    def _reply(self, job: Job) -> Event | None:
        with contextlib.suppress(InvalidJobOperation):  # Redis has been restarted
            if (status := job.get_status()) == JobStatus.FINISHED:
                reply: Event | None = job.return_value(refresh=True)
                return reply
            if status == JobStatus.FAILED:
                cause = (result := job.latest_result()) and (result.exc_string or "").strip().rpartition("\n")[2]
                raise BatchLost(f"its worker failed ({cause})")
        return None

    def _check_wait(self, seconds: float) -> None:
        if seconds > self.worker_patience:
            raise NewsfinderError(f"no worker takes batches from Redis at {shown(self.url)}")
        if seconds > NO_WORKER_AFTER and self._told.acquire(blocking=False):
            self.say(f"Waiting for a worker. Start one with: newsfinder worker --redis {shown(self.url)}")

    def _withdraw(self, job: Job) -> None:
        if self._jobs.pop(job.id, None):
            with contextlib.suppress(RedisError, InvalidJobOperation):
                job.delete()

    def close(self) -> None:
        self._closed.set()
        with contextlib.suppress(RedisError):
            if self.redis.get(DISPATCHER) == self._token.encode():
                for job in list(self._jobs.values()):
                    self._withdraw(job)
                self.redis.delete(DISPATCHER)
