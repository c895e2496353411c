"""The access rules on a running server: bare, and behind the documented nginx recipe."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack, closing
from dataclasses import replace
from http.client import HTTPConnection
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import metrics_core as mc
from metrics_core.present.exports.record_page import record_page
from metrics_core.store import Store
from pages.ui.server.lobby import MOST_WITHOUT_LINK
from tests.browser.driver import Server, free_port, go, settle
from tests.browser.test_meeting import press
from tests.support import FRAUD, FRAUD_COSTS, ROOT

LOCKED = "This page needs the analyst's key."
UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhyZXNob2xkIGRlc2shIQ==",
}


def status(server, method, path, headers):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read(100 if response.status != 101 else 0)


def test_another_sites_page_cannot_connect(server):
    # Another port on localhost, which Streamlit alone would let in without any look-up.
    assert (
        status(server, "GET", "/_stcore/stream", {**UPGRADE, "Origin": "http://localhost:1"})[0]
        == 403
    )
    assert status(server, "GET", "/_stcore/stream", {**UPGRADE, "Origin": server.url})[0] == 101


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("PUT", "/_stcore/upload_file/a/b"),
        ("GET", "/media/a.csv"),
        ("GET", "/_stcore/metrics"),
        ("GET", "/app/static/a.csv"),
        ("GET", "/a-route-of-a-later-streamlit"),
    ],
)
def test_without_the_key_only_what_draws_a_page_is_served(server, method, path):
    assert status(server, method, path, {}) == (403, b"This address needs the analyst's key.")


def test_a_newcomer_types_nothing_and_the_next_browser_needs_the_key(visit, home):
    with Server(home=home) as server:
        first, second = (visit(server.url, key=False) for _ in range(2))
        for page in (first, second):
            page.locator("input[type=file]").first.set_input_files(FRAUD)
            expect(page.get_by_text("18,000 cases").first).to_be_visible()
            page.get_by_text("Save this as a project").click()
            settle(page)
        press(first, "Save the project")
        press(second, "Save the project")
        expect(second.get_by_text(LOCKED)).to_be_visible()
        (project,) = Store(home).all_projects()
        Store(home).save(replace(project, scenario=mc.Scenario(FRAUD_COSTS)))
        go(first, "Share")
        press(first, "Make the link")
        stakeholder = visit(first.locator("code").first.text_content())
        expect(stakeholder.locator(".headline")).to_contain_text("2,797")

        go(first, "Take away")
        with first.expect_download() as download:
            first.get_by_role("button", name="Flagged").first.click()
        rows = download.value.url
        assert "/media/" in rows
        fetched = [page.request.get(rows).status for page in (first, second, stakeholder)]
        assert fetched == [200, 403, 403]

        server.kill()
        server.start()
        for page, shown in ((first, "Saved as “fraud”"), (second, LOCKED), (stakeholder, LOCKED)):
            page.goto(f"{server.url}/overview?project={project.id}")
            expect(page.get_by_text(shown)).to_be_visible()


def test_the_file_given_to_serve_opens_in_the_first_browser_only(visit, home):
    with Server(FRAUD, home=home) as server:
        expect(visit(server.url, key=False).get_by_text("18,000 cases").first).to_be_visible()
        expect(visit(server.url, key=False).get_by_text(LOCKED)).to_be_visible()


def test_a_cold_deep_link_under_bare_streamlit_run_needs_the_key(visit, home):
    public = {"THRESHOLD_DESK_PUBLIC_URL": "http://localhost:1"}
    with Server(home=home, bare="app.py", env=public) as server:
        page = visit(f"{server.url}/data?step=projects&key=wrong")
        expect(page.get_by_text(LOCKED)).to_be_visible()
        page.get_by_label("Key").fill(re.search(r"key=(\S+)", server.output)[1])
        page.get_by_role("button", name="Open").click()
        expect(page.get_by_text("Or open a sample")).to_be_visible()
        page.reload()
        expect(page.get_by_text("Or open a sample")).to_be_visible()
        assert page.url == f"{server.url}/data?step=projects"
        assert "threshold_desk" not in page.evaluate("document.cookie")


@pytest.fixture
def nginx(tmp_path):
    """Runs the server block from docs/sharing.md, on loopback and with a throwaway certificate."""
    if not (shutil.which("nginx") and shutil.which("openssl")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx and openssl are not on PATH")
    running = []

    def start(port, upstream, passwords=None, stripped=None):
        certificate = ["-keyout", tmp_path / "desk.key", "-out", tmp_path / "desk.crt"]
        subprocess.run(
            [
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "rsa:2048",
                "-nodes",
                "-subj",
                "/CN=localhost",
                *certificate,
            ],
            check=True,
            capture_output=True,
        )
        manual = (ROOT / "docs" / "sharing.md").read_text("utf-8")
        block, strip, sign_in = re.findall(r"```nginx\n(.*?)```", manual, re.S)
        if stripped:
            location = strip.replace("/desk/", f"{stripped}/").replace("    ...\n}", "")
            block = re.sub(r"location / \{\s+proxy_pass .*", location, block)
        if passwords:
            block = block.replace("location / {", "location / {\n" + sign_in)
            hashing = ["openssl", "passwd", "-apr1"]
            lines = (
                f"{name}:{subprocess.check_output([*hashing, word], text=True)}"
                for name, word in passwords.items()
            )
            (tmp_path / "passwords").write_text("".join(lines), "utf-8")
        block = (
            block.replace("listen 443", f"listen 127.0.0.1:{port}")
            .replace(":8501", f":{upstream}")
            .replace("/etc/ssl/desk", str(tmp_path))
        )
        scratch = "".join(
            f"{kind}_temp_path {tmp_path};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} "
            f"http {{ access_log off; {scratch} {block} }}"
        )
        running.append(
            subprocess.Popen(["nginx", "-e", tmp_path / "log", "-c", tmp_path / "nginx.conf"])
        )

    yield start
    for process in running:
        process.kill()
        process.wait()


def test_the_proxy_recipe(visit, nginx, home, fraud):
    store, port = Store(home), free_port()
    project = store.set_shared(store.create("Fraud", fraud, mc.Scenario(FRAUD_COSTS)).id, True)
    public = f"https://localhost:{port}"
    server = Server("--public-url", public, home=home)
    nginx(port, server.port)
    with server:
        page = visit(f"{public}/?share={project.link}", ignore_https_errors=True)
        expect(page.locator(".headline")).to_contain_text("2,797")
        page.goto(f"{public}/agree?project={project.id}")
        expect(page.get_by_text(LOCKED)).to_be_visible()

        page.goto(re.search(r"https\S+key=\S+", server.output)[0] + f"&project={project.id}")
        settle(page)
        assert all(c["secure"] for c in page.context.cookies() if c["name"].startswith("threshold"))
        go(page, "Share")
        expect(page.locator("code")).to_have_text(f"{public}/?share={project.link}")
        go(page, "Data")
        big = {
            "name": "big.csv",
            "mimeType": "text/csv",
            "buffer": b"actual,score\n" + b"0,0.25\n1,0.75\n" * 100_000,
        }
        page.locator("input[type=file]").first.set_input_files(big)  # over nginx's default limit
        expect(page.get_by_text("200,000 cases").first).to_be_visible()


@pytest.mark.parametrize("told", [True, False], ids=["with a public URL", "without"])
def test_a_proxy_that_strips_its_path(visit, nginx, home, fraud, told):
    """The next test's proxy keeps its path."""
    store, port = Store(home), free_port()
    project = store.set_shared(store.create("Fraud", fraud, mc.Scenario(FRAUD_COSTS)).id, True)
    (stray := home / f"{'0' * 16}.parquet").touch()
    prefix = "/user/zo%C3%AB/proxy/8"
    public = f"https://localhost:{port}{prefix}"
    server = Server(*["--public-url", public] * told, home=home)
    nginx(port, server.port, stripped=unquote(prefix))
    with server:
        assert not stray.exists()
        key = (home / "analyst.key").read_text().strip()
        page = visit(f"{public}/agree?project={project.id}&key={key}", ignore_https_errors=True)
        assert page.url.startswith(f"{public}/agree?") and "key=" not in page.url
        assert [c["path"] for c in page.context.cookies() if "_key_" in c["name"]] == [prefix]
        link = f"{public}/?share={project.link}"
        expect(page.locator("code")).to_have_text(link)
        go(page, "Data")
        rows = {
            "name": "a.csv",
            "mimeType": "text/csv",
            "buffer": b"y,score\n" + b"0,.2\n1,.7\n" * 9,
        }
        page.locator("input[type=file]").first.set_input_files(rows)
        expect(page.get_by_text("18 cases").first).to_be_visible()

        page = visit(link, ignore_https_errors=True)
        page.get_by_label("Your name or department").fill("Finance")
        press(page, "Submit my numbers")
        page.get_by_text("Carry on from another device").click()
        personal = page.locator("code").text_content()
        assert personal.startswith(f"{public}/personal#")
        page = visit(personal, ignore_https_errors=True)
        expect(page.get_by_label("Your name or department")).to_have_value("Finance")


def test_names_come_from_the_sign_in_proxy(visit, nginx, home, fraud):
    store, port = Store(home), free_port()
    project = store.set_shared(store.create("Fraud", fraud, mc.Scenario(FRAUD_COSTS)).id, True)
    report = mc.evaluate(fraud, project.scenario)
    store.put_forward(project.id, report, report.best, None)
    public = f"https://localhost:{port}/desk"
    server = Server("--public-url", public, "--user-header", "X-Remote-User", home=home)
    nginx(port, server.port, {"zoë": "first", "ben": "second"})

    def signed_in(name, word, address=f"{public}/?share={project.link}", **options):
        given = {"username": name, "password": word}
        return visit(address, ignore_https_errors=True, http_credentials=given, **options)

    with server:
        assert status(server, "GET", f"/desk/?share={project.link}", {})[0] == 403
        assert status(server, "GET", "/desk/_stcore/stream", UPGRADE)[0] == 403
        laptop = signed_in("zoë", "first", extra_http_headers={"X-Remote-User": "ben"})
        expect(laptop.get_by_label("Your name or department")).to_have_value("zoë")
        expect(laptop.get_by_label("Your name or department")).to_be_disabled()
        press(laptop, "Give my own figures")
        press(laptop, "Submit my numbers")
        laptop.get_by_role("button", name="Answer the rule").click()
        press(laptop, "I object")
        phone = signed_in("zoë", "first")
        expect(phone.get_by_role("button", name="Change my figures")).to_be_visible()
        press(phone, "I accept")

        motion = store.meeting_of(project.id).motion
        store.enter_response(project.id, motion.id, "Legal", True)
        address = re.search(r"https\S+key=\S+", server.output)[0].replace("/?", "/agree?")
        analyst = signed_in("ben", "second", f"{address}&step=decide&project={project.id}")
        assert [c["path"] for c in analyst.context.cookies() if "_key_" in c["name"]] == ["/desk"]
        press(analyst, "Record the decision")
    (record,) = store.decisions(project.id)
    assert record.recorded_by == "ben"
    said = [(r.name, r.accepts, r.verified or None) for r in record.responses]
    assert said == [("zoë", True, True), ("Legal", True, None)]
    assert "zoë (verified)" in record_page(record)


def test_a_visitor_without_key_or_link_can_hold_little(server, fraud):
    store = Store(server.home)
    link = store.set_shared(store.create("Fraud", fraud, mc.Scenario(FRAUD_COSTS)).id, True).link

    def asking(query, size=0):
        socket = connections.enter_context(
            connect(
                f"ws://127.0.0.1:{server.port}/_stcore/stream",
                subprotocols=["streamlit"],
                additional_headers={"X-Forwarded-For": "127.0.0.1"},  # so not the analyst
                proxy=None,
                max_queue=None,
            )
        )
        message = BackMsg()
        message.rerun_script.query_string = query
        message.rerun_script.widget_states.widgets.add(id="$$ID-0-None", string_value="x" * size)
        socket.send(message.SerializeToString())
        socket.recv(30)
        return socket

    def closing_code(action):
        with pytest.raises(ConnectionClosed) as closed:
            socket = action()
            while True:
                socket.recv(30)
        return closed.value.rcvd.code

    with ExitStack() as connections:
        assert closing_code(lambda: asking("share=guess", 50_000)) == 1009
        assert closing_code(lambda: asking(f"share={link}", 500_000)) == 1009
        invited = asking(f"share={link}", 50_000)
        first, *rest = (asking("") for _ in range(MOST_WITHOUT_LINK + 1))
        assert closing_code(lambda: first) == 1013
        assert all(socket.ping().wait(30) for socket in (invited, *rest))
