"""The access rules on a running server: bare, and behind the documented nginx recipe."""

import os
import re
import shutil
import subprocess
from contextlib import closing
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect

import metrics_core as mc
from metrics_core.store import Store
from tests.browser.driver import Server, free_port, go, settle
from tests.support import FRAUD_COSTS, ROOT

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


def test_only_the_analyst_can_upload(server):
    refused = status(server, "PUT", "/_stcore/upload_file/a/b", {"X-Forwarded-For": "127.0.0.1"})
    assert refused == (403, b"Only the analyst can upload.")


def test_a_cold_deep_link_under_bare_streamlit_run_needs_the_key(visit, home):
    public = {"THRESHOLD_DESK_PUBLIC_URL": "http://localhost:1"}
    with Server(home=home, bare="app.py", env=public) as server:
        page = visit(f"{server.url}/projects?key=wrong")
        expect(page.get_by_text(LOCKED)).to_be_visible()
        page.get_by_label("Key").fill(re.search(r"key=(\S+)", server.output)[1])
        page.get_by_role("button", name="Open").click()
        expect(page.get_by_text("What have I saved?")).to_be_visible()
        page.reload()
        expect(page.get_by_text("What have I saved?")).to_be_visible()
        assert page.url == f"{server.url}/projects"
        assert "threshold_desk" not in page.evaluate("document.cookie")


@pytest.fixture
def nginx(tmp_path):
    """Runs the server block from docs/sharing.md, on loopback and with a throwaway certificate."""
    if not (shutil.which("nginx") and shutil.which("openssl")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx and openssl are not on PATH")
    running = []

    def start(port, upstream):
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
        block = re.search(
            r"```nginx\n(.*?)```", (ROOT / "docs" / "sharing.md").read_text("utf-8"), re.S
        )[1]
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
        page.goto(f"{public}/share?project={project.id}")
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
