"""A worker: takes batches from Redis, one at a time. It keeps nothing between them."""

import contextlib
import time
from collections.abc import Callable
from typing import ClassVar

from redis import Redis, RedisError
from rq import Queue, SimpleWorker, get_current_job
from rq.exceptions import StopRequested
from rq.job import Job
from rq.serializers import JSONSerializer

from newsfinder.cluster.batch import Event, run_batch
from newsfinder.cluster.redis_transport import BEAT, BEAT_LASTS, DISPATCHER, QUEUE, WORKER_GIVES_UP, connect, shown

OFFLINE_REST = 30  # seconds; a worker without a network would otherwise take, and fail, most batches
RECONNECT_SECONDS = 2


class Heartbeat:
    """Tells the dispatcher that the batch is running, and says whether it still wants it."""

    def __init__(self, redis: Redis, job: Job) -> None:
        self.redis, self.job, self.heard_at = redis, job, time.monotonic()

    def __call__(self) -> bool:
        try:
            pipeline = self.redis.pipeline()
            pipeline.set(BEAT + self.job.id, 1, ex=BEAT_LASTS)
            pipeline.get(DISPATCHER)
            pipeline.exists(self.job.key)
            _, dispatcher, is_there = pipeline.execute()
        except RedisError:
            return time.monotonic() - self.heard_at < WORKER_GIVES_UP
        self.heard_at = time.monotonic()
        return bool(is_there and dispatcher and self.job.id.startswith(dispatcher.decode()))


class BatchWorker(SimpleWorker):
    """Does not fork: a batch's crawl is a process of its own already, and ends with the worker."""

    current: ClassVar["BatchWorker"]  # RQ calls a job by its name, and hands it nothing of ours
    max_connection_wait_time = 5

    def __init__(self, redis: Redis, beats: Redis, say: Callable[[str], None]) -> None:
        super().__init__([QUEUE], connection=redis, serializer=JSONSerializer)
        self.beats, self.say = beats, say
        self.is_told_to_stop = self.is_offline = False
        BatchWorker.current = self

    def run_batch(self, event: Event, job: Job) -> Event:
        began = time.monotonic()
        try:
            reply = run_batch(event, wanted=Heartbeat(self.beats, job))
        except SystemExit:  # RQ's answer to a second signal; its loop ends after this job
            reply = {"error": "its worker was stopped"}
        self.is_offline = bool(reply.get("offline"))
        problem = f"no site answered; resting for {OFFLINE_REST} s" if self.is_offline else reply.get("error")
        self.say(f"A batch ended after {time.monotonic() - began:.1f} s{f': {problem}' if problem else ''}")
        return reply

    def execute_job(self, job: Job, queue: Queue) -> None:
        self.is_offline = False
        try:
            super().execute_job(job, queue)
        except RedisError as error:
            self.say(f"Redis is down, so the batch will be redone. Waiting for it: {error}")
            raise StopRequested from error  # `work` starts anew
        if self.is_offline and not self.is_told_to_stop:
            time.sleep(OFFLINE_REST)

    def subscribe(self) -> None:
        """It takes none of RQ's remote commands, whose thread can hold up its end for a minute."""

    def handle_warm_shutdown_request(self) -> None:
        self.is_told_to_stop = True
        if self.get_state() == "busy":
            self.say("Stopping after this batch. Ask again to stop at once; another worker then redoes it.")


def run_job(event: Event) -> Event:
    job = get_current_job()
    assert job
    return BatchWorker.current.run_batch(event, job)


def work(url: str, say: Callable[[str], None]) -> None:
    """Until it is told to stop. Redis must be up at the start; later, it is waited for."""
    redis, beats = connect(url), connect(url)  # RQ lengthens the timeout of its own to minutes
    redis.connection_pool.reset()  # or the open connection would keep the short one
    say(f"Waiting for batches from {shown(url)}")
    with contextlib.suppress(StopRequested):
        while True:
            worker = None
            with contextlib.suppress(RedisError):
                worker = BatchWorker(redis, beats, say)
                worker.work(logging_level="WARNING")
            if worker and worker.is_told_to_stop:
                return
            time.sleep(RECONNECT_SECONDS)
