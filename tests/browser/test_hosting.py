"""Hosted for a team: signing in, PostgreSQL, and what the container runs.

No container engine is used. The image's own commands run here, with its own environment.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PurePosixPath

import pytest
import yaml
from playwright.sync_api import expect

import metrics_core as mc
from metrics_core.store import Store, Terms
from metrics_core.store.volumes import is_on_volume
from tests.browser.driver import LAPTOP, PHONE, Server, free_port, go, settle, wait_for
from tests.browser.test_meeting import press
from tests.store.test_postgresql import drop_connections
from tests.support import FRAUD, FRAUD_COSTS, PASSWORD, ROOT

ANALYST, STAKEHOLDER, STRANGER = "ana@example.com", "finn@example.com", "eve@example.com"


@pytest.fixture
def provider():
    if not (program := os.environ.get("OIDC_PROVIDER")):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("SIGNING IN NOT TESTED: put oidc-provider-mock in OIDC_PROVIDER, as .ci/run does")
    port = free_port()
    # The stranger goes by the analyst's address in every claim that people can choose.
    claims = {"sub": STRANGER, "email": STRANGER, "name": ANALYST, "preferred_username": ANALYST}
    command = [program, f"--port={port}", "--user-claims", json.dumps(claims)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            assert wait_for(process, port)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture
def person(browser):
    """Not `visit`, since the provider's page asks another host for its styles, and is refused."""
    profiles = []

    def sign_in(url, name, viewport=LAPTOP):
        profiles.append(browser.new_context(viewport=viewport))
        profiles[-1].set_default_timeout(60_000)
        page = profiles[-1].new_page()
        page.goto(url)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_placeholder("sub").fill(name)
        page.get_by_role("button", name="Authorize").click()
        expect(page.get_by_text(re.compile(f"igned in as {name}"))).to_be_visible()
        settle(page)
        return page

    yield sign_in
    for profile in profiles:
        profile.close()


def with_sign_in(server, provider, folder):
    """The settings that the manual shows, for this server and this provider."""
    manual = (ROOT / "docs" / "hosting.md").read_text("utf-8")
    (settings,) = re.findall(r"```toml\n(.*?)```", manual, re.S)
    settings = settings.replace("https://desk.example.com", server.url)
    (folder / "secrets.toml").write_text(settings.replace("https://login.example.com", provider))
    return server


def test_three_people_sign_in_and_a_decision_outlives_the_disk(
    person,
    provider,
    postgres_url,
    home,
    tmp_path,
):
    settings = {
        "THRESHOLD_DESK_STORE": postgres_url,
        "THRESHOLD_DESK_ANALYSTS": f"someone, {ANALYST.upper()}",
        "STREAMLIT_SECRETS_FILES": str(tmp_path / "secrets.toml"),
    }
    store, server = Store(postgres_url), Server(home=home, env=settings)
    with with_sign_in(server, provider, tmp_path):
        analyst = person(server.url, ANALYST)
        analyst.locator("input[type=file]").first.set_input_files(FRAUD)
        analyst.get_by_text("Save this as a project").click()
        settle(analyst)
        press(analyst, "Save the project")
        (project,) = store.all_projects()
        costs = Terms(mc.Scenario(FRAUD_COSTS), project.question)
        store.save_draft(project.id, costs, project.published)
        go(analyst, "Share")
        press(analyst, "Make the link")
        link = analyst.locator("code").first.inner_text().strip()
        go(analyst, "Decide")
        press(analyst, "Put this forward")

        stakeholder = person(link, STAKEHOLDER, PHONE)
        assert stakeholder.url.startswith(link)
        press(stakeholder, "I accept")
        stranger = person(f"{server.url}/overview?project={project.id}", STRANGER)
        expect(stranger.get_by_text("who is not an analyst here")).to_be_visible()
        expect(analyst.locator(".td-answer")).to_contain_text("Accepted by 1")
        press(analyst, "Record the decision")

        server.kill()
        shutil.rmtree(home, ignore_errors=True)
        server.start()
        analyst.goto(f"{server.url}/export?project={project.id}")
        with analyst.expect_download() as download:
            analyst.get_by_role("button", name="Record (JSON)").click()
        record = json.loads(download.value.path().read_text("utf-8"))
        assert record["recorded_by"] == ANALYST and "recorded this is verified" in record["names"]
        assert [(r["name"], r["verified"]) for r in record["responses"]] == [(STAKEHOLDER, True)]

        def fetched():
            people = (analyst, stakeholder, stranger)
            return [page.request.get(download.value.url).status for page in people]

        assert fetched() == [200, 403, 403]
        with analyst.expect_response("**/auth/logout"):
            analyst.get_by_role("button", name="Sign out").click()
        assert fetched() == [403, 403, 403]
    assert not home.exists()
    for secret in (PASSWORD, store.database.key(), "Traceback"):
        assert secret not in server.output


def test_two_servers_hold_one_meeting_through_an_outage(
    visit, postgres_url, postgres_server, home, fraud
):
    store, settings = Store(postgres_url), {"THRESHOLD_DESK_STORE": postgres_url}
    project = store.set_shared(store.create("Fraud", fraud, mc.Scenario(FRAUD_COSTS)).id, True)
    with Server(home=home, env=settings) as one, Server(home=home, env=settings) as other:
        assert one.key == other.key
        analyst = visit(f"{one.url}/agree?step=decide&project={project.id}")
        phone = visit(f"{other.url}/?share={project.link}", viewport=PHONE)
        press(analyst, "Put this forward")
        expect(phone.get_by_role("button", name="I accept")).to_be_visible()

        name = drop_connections(postgres_server, postgres_url)
        postgres_server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        drop_connections(postgres_server, postgres_url)
        for page in (analyst, phone):
            expect(page.get_by_text("cannot be reached").first).to_be_visible()
            assert PASSWORD not in page.content()
        postgres_server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        expect(phone.get_by_role("button", name="I accept")).to_be_visible()
        settle(phone)
        phone.get_by_label("Your name or department").fill("Finance")
        press(phone, "I accept")
        expect(analyst.locator(".td-answer")).to_contain_text("Accepted by 1")
    for secret in (PASSWORD, "Traceback"):
        assert secret not in one.output + other.output


def test_a_header_is_believed_from_the_named_proxy_alone(home):
    def status(path, source, name):
        ends = {"source_address": (source, 0), "timeout": 30}
        with closing(HTTPConnection("127.0.0.1", server.port, **ends)) as connection:
            headers = {"X-Email": name, "X-Forwarded-For": "127.0.0.2"}
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status

    flags = ["--user-header=X-Email", "--trusted-proxy=127.0.0.2"]
    settings = {"THRESHOLD_DESK_ANALYSTS": ANALYST, "FORWARDED_ALLOW_IPS": "*"}
    with Server(*flags, home=home, env=settings) as server:
        asked = [("127.0.0.2", ANALYST), ("127.0.0.2", STRANGER), ("127.0.0.1", ANALYST)]
        assert [status("/", *one) for one in asked] == [200, 200, 403]
        assert [status("/_stcore/metrics", *one) for one in asked] == [200, 403, 403]
        assert status("/_stcore/health", "127.0.0.1", "") == 200


def test_in_another_sites_frame_it_says_to_open_a_tab(visit, server, project):
    class Host(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            frame = f'<iframe width=900 height=600 src="{server.url}/?share={project.link}">'
            self.wfile.write(frame.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Host) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        page = visit(f"http://localhost:{host.server_port}/", wait=False)  # another site
        with page.expect_popup() as popup:
            page.frame_locator("iframe").get_by_role("link", name="Open in its own tab").click()
        host.shutdown()
    expect(popup.value.locator(".headline")).to_contain_text("2,797")
    expect(popup.value.get_by_text("Cookies are blocked")).to_have_count(0)


def instructions():
    lines = (ROOT / "Dockerfile").read_text("utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines if not line.startswith("#"))


def test_the_images_commands_run_and_saving_asks_first(visit, tmp_path):
    image = instructions()
    assert image["USER"] != "0" and "VOLUME" not in image
    environment = dict(entry.split("=") for entry in shlex.split(image["ENV"]))
    # As `threshold-desk`, but always this checkout's. Memory stands in for a container's own disk.
    (program := tmp_path / "threshold-desk").write_text(
        f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m metrics_core "$@"\n'
    )
    program.chmod(0o700)
    home = Path("/dev/shm") / f"desk-{os.getpid()}"
    server = Server(home=home, command=json.loads(image["CMD"]))
    server.env |= environment | {
        "ADDRESS": "127.0.0.1",
        "PORT": str(server.port),
        "THRESHOLD_DESK_HOME": str(home),
        "PATH": os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent), os.defpath]),
    }

    def health():
        command = json.loads(image["HEALTHCHECK"].partition("CMD ")[2])
        return subprocess.run(command, env=server.env, cwd=ROOT, check=False).returncode

    assert health() == 1
    try:
        with server:
            assert health() == 0 and "would not survive a restart" in server.output
            page = visit(server.url)
            page.get_by_role("button", name="Card fraud").click()
            go(page, "Agree")
            press(page, "Save the project")
            expect(page.get_by_text("Nothing was saved")).to_be_visible()
            assert Store(home).is_empty()
            page.get_by_text("Save it until the next restart").click()
            press(page, "Save the project")
            expect(page.get_by_text("until this container restarts")).to_be_visible()
    finally:
        shutil.rmtree(home, ignore_errors=True)


@pytest.mark.parametrize(
    ("mount", "is_kept"),
    [
        ("", False),
        ("/dev/sda1 /data ext4 rw 0 0", True),
        ("/dev/sda1 /database ext4 rw 0 0", False),
        ("/dev/sda1 /data ext4 rw 0 0\ntmpfs /data/my\\040desk tmpfs rw 0 0", False),
    ],
)
def test_a_volume_is_a_lasting_mount_above_the_data_folder(mount, is_kept):
    mounts = f"/dev/sda2 / ext4 rw 0 0\n{mount}"
    assert is_on_volume(PurePosixPath("/data/my desk"), mounts) == is_kept


def test_compose_joins_the_image_to_a_database_that_is_kept():
    desk, database = yaml.safe_load((ROOT / "compose.yaml").read_text("utf-8"))["services"].values()
    ours, theirs = desk["environment"], database["environment"]
    user = theirs["POSTGRES_USER"]
    assert ours["THRESHOLD_DESK_STORE"] == f"postgresql+psycopg://{user}@database/{user}"
    assert ours["PGPASSWORD"] == theirs["POSTGRES_PASSWORD"]
    assert desk["ports"] == [f"127.0.0.1:8501:{instructions()['EXPOSE']}"]
    assert database["volumes"] and "ports" not in database
