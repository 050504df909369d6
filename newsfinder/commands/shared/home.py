"""For commands that mostly read, yet need a store: a mistyped NEWSFINDER_HOME must not pass for an empty one."""

from newsfinder import paths


def has_store() -> bool:
    from newsfinder.store.database import FILE_NAME

    return (paths.home() / FILE_NAME).exists()


def new_home_notice() -> str | None:
    """Ask before the store is opened."""
    if paths.home_is_named() and not paths.home().exists():
        return f"Started a new store in {paths.home()}; NEWSFINDER_HOME names that folder."
    return None
