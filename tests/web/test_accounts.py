import re
from datetime import timedelta

import pytest

from newsfinder import clock
from newsfinder.errors import InputError
from newsfinder.store import editors
from newsfinder.web import accounts


def logged_in(visitor):
    return visitor.get("/-/edit/add").status_code == 200


def test_the_editor_command(cli, store):
    assert cli("editor", "add", "Zoë", input="\ufeffcafé au lait \r\n").returncode == 0
    assert accounts.verify(store, " zoe\u0308", "cafe\u0301 au lait ").name == "Zoë"
    assert "lait" not in editors.get(store, "Zoë").password_hash
    assert cli("editor", "list").stdout.startswith("Zoë\t")
    refused = cli("editor", "password", "zoë", input="short\n")
    assert (refused.returncode, refused.stderr) == (2, "newsfinder: a password has 8 to 1,000 characters\n")
    assert cli("editor", "remove", "zoë").returncode == 0
    assert editors.every(store) == []


@pytest.mark.parametrize("name", ["MARIA", "autotagger", "", "two words", "x" * 65])
def test_names_that_cannot_be_added(store, maria, name):
    with pytest.raises(InputError):
        accounts.add(store, name, "a long password")


def test_there_is_no_default_account(visit):
    visitor = visit()
    assert "newsfinder editor add" in visitor.text("/-/login")
    visitor.log_in("admin", "admin", status=403)


@pytest.mark.parametrize(
    ("asked", "reached"),
    [
        ("/-/edit/tags?a=1", "/-/edit/tags?a=1"),
        *((to, "/feeds/inbox") for to in ("//a.example", "/\\a.example", "/\t/a")),
    ],
)
def test_log_in_leads_on_only_within_the_site(visit, maria, asked, reached):
    assert visit().log_in(next=asked).location == reached


def test_the_cookie_is_guarded(visit, maria):
    visitor = visit()
    assert re.search("HttpOnly.*SameSite=Lax", visitor.log_in().headers["Set-Cookie"])
    assert visitor.get("/").cache_control.private
    assert "Secure" in visit().get("https://localhost/-/login").headers["Set-Cookie"]


def test_a_session_outlasts_a_restart_but_not_a_log_out(visit, editor):
    restarted = visit()
    restarted.client.set_cookie("newsfinder", editor.client.get_cookie("newsfinder").value)
    assert logged_in(restarted)
    editor.post("/-/logout")
    assert not logged_in(editor)
    assert not logged_in(restarted)


def test_a_session_ends_with_its_password(editor, store):
    accounts.change_password(store, "maria", "another password")
    assert not logged_in(editor)
    editor.log_in(password="another password")
    assert logged_in(editor)


def test_a_session_ends_with_its_account_even_if_the_name_returns(editor, store):
    account = editors.get(store, "maria")
    editors.remove(store, "maria")
    editors.add(store, "maria", account.password_hash, clock.now())
    assert not logged_in(editor)


def test_a_session_ends_after_thirty_days(editor, monkeypatch):
    later = clock.now() + timedelta(days=30)
    monkeypatch.setattr(clock, "now", lambda: later)
    assert not logged_in(editor)


def test_guessing_is_throttled_without_locking_the_editor_out(visit, maria, monkeypatch):
    guesser = visit()
    for name in ("maria", "MARIA", " maria", "Maria", "maria"):
        guesser.log_in(name, "wrong", status=403)
    assert 0 < int(guesser.log_in(status=429).headers["Retry-After"]) <= 900
    for _ in range(6):
        visit(guesser.app, REMOTE_ADDR="192.0.2.7").log_in()
    later = clock.now() + timedelta(minutes=15)
    monkeypatch.setattr(clock, "now", lambda: later)
    guesser.log_in()


def test_guesses_from_many_addresses_are_throttled_too(visit, maria):
    app = visit().app
    for number in range(50):
        visit(app, REMOTE_ADDR=f"192.0.2.{number}").log_in(password="wrong", status=403)
    visit(app, REMOTE_ADDR="192.0.2.99").log_in(password="wrong", status=429)


def test_nothing_can_be_changed_without_a_log_in_and_its_token(reader, editor, store):
    rules = [rule for rule in reader.app.url_map.iter_rules() if rule.endpoint.startswith("editing.")]
    others = {rule.rule for rule in reader.app.url_map.iter_rules() if "POST" in rule.methods and rule not in rules}
    assert others == {"/-/login", "/-/logout", "/-/near"}
    before, readers_token, token = list(store.connection.iterdump()), reader.token(), editor.token()
    for rule in rules:
        path = re.sub("<.*?>", "transport", rule.rule)
        if "POST" not in rule.methods:
            assert reader.get(path).location == f"/-/login?next={path}"
            continue
        assert reader.client.post(path, data={"csrf": readers_token}).status_code == 403
        for wrong in ({}, {"csrf": readers_token}, {"csrf": "é"}):
            assert editor.client.post(path, data=wrong).status_code == 403
        for foreign in ({"Origin": "https://other.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
            assert editor.client.post(path, data={"csrf": token}, headers=foreign).status_code == 403
    assert list(store.connection.iterdump()) == before
