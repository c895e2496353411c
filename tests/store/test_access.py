import os
import shutil
from dataclasses import replace

import pytest

import metrics_core as mc
from metrics_core.store import Store, projects
from metrics_core.store.access import (
    FirstUse,
    Site,
    checked_public_url,
)
from metrics_core.store.backup import back_up
from metrics_core.store.sqlite import SqliteDatabase
from tests.support import DATA

LOCAL = Site("127.0.0.1", 8501, None, "the key")
DIRECT = {"host": "localhost:8501", "origin": "http://localhost:8501"}


def test_a_direct_request_on_loopback_is_local():
    assert LOCAL.is_local(DIRECT, "127.0.0.1")
    assert replace(LOCAL, address="::1").is_local({"host": "[::1]:8501"}, "::1")


@pytest.mark.parametrize(
    ("site", "headers", "client"),
    [
        (replace(LOCAL, address="0.0.0.0"), DIRECT, "127.0.0.1"),
        (replace(LOCAL, address=None), DIRECT, "127.0.0.1"),
        (replace(LOCAL, public_url="https://desk.example"), DIRECT, "127.0.0.1"),
        (LOCAL, DIRECT, "192.0.2.1"),
        (LOCAL, {"host": "desk.example:8501"}, "127.0.0.1"),
        (LOCAL, {"host": "localhost:8443"}, "127.0.0.1"),
        (LOCAL, {"host": "localhost:x"}, "127.0.0.1"),
        (LOCAL, {**DIRECT, "origin": "http://localhost:3000"}, "127.0.0.1"),
        *(
            (LOCAL, {**DIRECT, name: "x"}, "127.0.0.1")
            for name in ("forwarded", "x-forwarded-for", "x-real-ip", "via")
        ),
    ],
)
def test_anything_else_is_not_local(site, headers, client):
    assert not site.is_local(headers, client)


def test_only_the_key_is_the_key():
    offered = (None, "", "the kéy", "the key")
    assert [LOCAL.is_key(key) for key in offered] == [False, False, False, True]


def test_only_the_first_browser_to_save_goes_on_without_the_key(store):
    first_use = FirstUse(store.is_empty)
    assert first_use.admits("a") and first_use.admits("b")
    assert [first_use.claim(browser) for browser in "aba"] == [True, False, True]
    assert [first_use.admits(browser) for browser in ("a", "b", "", None)] == [True] + [False] * 3


@pytest.mark.parametrize("held", ["a project", "a damaged store", "the key's holder came first"])
def test_nobody_is_first_once_there_is_something_to_disclose(store, held):
    first_use = FirstUse(store.is_empty)
    if held == "a project":
        store.create("Few", mc.from_counts(tp=1, fp=1, fn=1, tn=1), mc.Scenario())
    elif held == "a damaged store":
        store.database.folder.mkdir()
        (store.database.folder / "projects.sqlite3").write_text("not a database")
    else:
        first_use.end()
    assert not any(first_use.admits(browser) or first_use.claim(browser) for browser in ("", "a"))


def test_the_key_outlives_a_restart_until_its_file_is_deleted(home):
    key = SqliteDatabase(home).key()
    assert SqliteDatabase(home).key() == key != SqliteDatabase(home / "other").key()
    (home / "analyst.key").unlink()
    assert SqliteDatabase(home).key() != key


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
@pytest.mark.parametrize("earlier", [False, True], ids=["new store", "earlier release's"])
def test_files_are_private_in_a_folder_that_others_can_read(home, tmp_path, earlier):
    def modes(folder):
        return {path.name: path.stat().st_mode & 0o777 for path in folder.iterdir()}

    home.mkdir()
    if earlier:
        shutil.copytree(DATA / "store_v3", home, dirs_exist_ok=True)
        (home / "analyst.key").write_text("k" * 32)
        for path in home.iterdir():
            path.chmod(0o644)
    home.chmod(0o755)
    store = Store(home)
    store.database.key()
    project = store.create("Few", mc.from_counts(tp=1, fp=1, fn=1, tn=1), mc.Scenario())
    private = dict.fromkeys(["analyst.key", "projects.sqlite3"], 0o600)
    with store.database.transaction(write=True) as db:
        projects.touch(db, project.id)
        assert modes(home) == private | {"projects.sqlite3-journal": 0o600}
    back_up(store, tmp_path / "copy")
    assert modes(tmp_path / "copy") == private


@pytest.mark.parametrize(
    "url", ["desk.example", "ftp://desk.example", "http://x:port", "http://x/?a=1"]
)
def test_a_public_url_must_be_a_web_address(url):
    with pytest.raises(mc.InputError, match="plain web address"):
        checked_public_url(url)
