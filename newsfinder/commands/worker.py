import argparse

from newsfinder.commands.shared.base import BaseCommand, say
from newsfinder.commands.shared.cluster import add_redis_option, redis_url, require


class Command(BaseCommand):
    """Crawl the batches of `newsfinder dispatch`, until it is stopped.

      newsfinder worker --redis redis://queue.internal:6379

    Start one or two for each core. A worker needs no store and no configuration: both come with each batch.
    Ctrl-C or SIGTERM stops it after its batch, and a second one at once.
    """

    def configure(self, parser: argparse.ArgumentParser) -> None:
        add_redis_option(parser)

    def execute(self, opts: argparse.Namespace) -> None:
        require("cluster")
        from newsfinder.cluster.worker import work
        from newsfinder.commands.shared.crawling import allow_many_connections

        allow_many_connections()
        work(redis_url(opts), say)
