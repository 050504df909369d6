import argparse

from newsfinder.commands.shared.base import BaseCommand, say
from newsfinder.wording import counted


class Command(BaseCommand):
    """Give places, scope and event to the stories that an earlier release stored.

    The daemon and the web app do this in the background, and other commands do as much as they need.
    It works beside them, newest story first. If it is stopped, the next run goes on from there.
    """

    def configure(self, parser: argparse.ArgumentParser) -> None:
        """It has no options."""

    def execute(self, opts: argparse.Namespace) -> None:
        from newsfinder.newsroom.upgrade import catch_up
        from newsfinder.store import Store, upgrade_queue
        from newsfinder.store.database import check_home

        check_home()
        with Store() as store:
            waiting = upgrade_queue.size(store)
            catch_up(store, say)
        say(f"Upgraded {counted(waiting, 'story', 'stories')}." if waiting else "No story needs it.")
