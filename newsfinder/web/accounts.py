"""Editors' names and passwords."""

import re
import unicodedata

from werkzeug.security import check_password_hash, generate_password_hash

from newsfinder import clock
from newsfinder.errors import InputError, did_you_mean
from newsfinder.store import Store, editors

PASSWORD_CHARS = range(8, 1001)
_NAME = re.compile(r"\w[\w.@-]{0,63}")
_AUTOMATIC = ("autotagger",)  # votes are signed with these names


def _composed(text: str) -> str:
    """A terminal and a browser may spell one accented letter differently."""
    return unicodedata.normalize("NFC", text)


def folded(name: str) -> str:
    """The same for every spelling that logs in to one account."""
    return _composed(name.strip()).casefold()


def _hash(password: str) -> str:
    if len(password) not in PASSWORD_CHARS:
        raise InputError(f"a password has {PASSWORD_CHARS[0]} to {PASSWORD_CHARS[-1]:,} characters")
    if any(character < " " for character in password):
        raise InputError("the password has a tab or another control character, which no browser could send")
    return generate_password_hash(_composed(password))


def free_name(store: Store, name: str) -> str:
    name = _composed(name.strip())
    if not _NAME.fullmatch(name):
        raise InputError(f"{name[:100]!r} cannot be an editor's name: use up to 64 letters, digits and . _ - @")
    if name.casefold() in _AUTOMATIC:
        raise InputError(f"{name!r} is the name of the program's own votes; choose another")
    if taken := editors.get(store, name):
        raise InputError(f"{taken.name} is an editor already; `newsfinder editor password {taken.name}` resets it")
    return name


def known_name(store: Store, name: str) -> str:
    if editor := editors.get(store, _composed(name.strip())):
        return editor.name
    raise InputError(f"no editor is named {name!r}; {did_you_mean(name, (e.name for e in editors.every(store)))}")


def add(store: Store, name: str, password: str) -> None:
    password_hash = _hash(password)
    with store.write():
        editors.add(store, free_name(store, name), password_hash, clock.now())


def change_password(store: Store, name: str, password: str) -> None:
    editors.set_password(store, known_name(store, name), _hash(password))


def verify(store: Store, name: str, password: str) -> editors.Editor | None:
    editor = editors.get(store, _composed(name.strip()))
    if not editor:
        generate_password_hash(password)  # takes as long as a wrong password, so the delay gives no name away
        return None
    return editor if check_password_hash(editor.password_hash, _composed(password)) else None
