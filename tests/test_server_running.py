"""What a site that runs the server relies on: lasting jobs, workers, a graceful stop, logs, metrics and readiness."""

import asyncio
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import nardy
import pytest
from helpers import ON_WINDOWS, SAMPLES, START, random_match, running, wait_until, written
from nardy._support.language import ENGLISH
from nardy.cli import services, speech
from nardy.server.limits import Limits

pytest.importorskip("fastapi", reason="needs the extra `server`")
import httpx
from fastapi.testclient import TestClient
from nardy.server.app import create_app
from nardy.server.folder import ServerFolder
from nardy.server.lanes import Lane
from prometheus_client.parser import text_string_to_metric_families

ROLLED, UNROLLED = (f"XGID={START}:0:0:1:{dice}:0:0:0:0:10" for dice in ("31", "00"))
ENDLESS = {"id": UNROLLED, "seconds": 600, "seed": 1}
needs_sigterm = pytest.mark.skipif(ON_WINDOWS, reason="Windows has no SIGTERM")


def client_in(folder, engine=None, **limits):
    return TestClient(
        create_app(engine or nardy.Engine(1, network="fast"), Limits(**limits), folder=ServerFolder(folder))
    )


@contextmanager
def real_server(*flags, **options):
    with running("serve", "--port", 0, "--network", "fast", *flags, **options) as server:
        # Each request has a connection of its own, and so may reach any worker.
        address = server.stdout.readline().split()[-1]
        with httpx.Client(base_url=address, headers={"Connection": "close"}, trust_env=False, timeout=60) as client:
            yield server, client


def trials_at(client, place):
    return (client.get(place).json()["result"] or {"trials": 0})["trials"]


def ended(client, place):
    return wait_until(lambda: (job := client.get(place).json())["state"] not in ("queued", "running") and job)


def metric(client, name, **labels):
    samples = (
        each for family in text_string_to_metric_families(client.get("/metrics").text) for each in family.samples
    )
    return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())


@pytest.mark.parametrize("asked", [{"id": UNROLLED}, {"id": UNROLLED, "cube": True}, {"id": ROLLED, "top": 2}])
def test_a_job_is_extended_after_a_restart_as_if_it_had_never_stopped(tmp_path, trials_played, asked):
    asked = asked | {"seed": 1, "rules": "russian"}
    with client_in(tmp_path) as client:
        place = client.post("/v1/rollouts", json=asked | {"trials": 20}).headers["Location"]
        first = ended(client, place)
    with client_in(tmp_path) as client:
        assert client.get(place).json() == first
        trials_played.clear()
        assert client.post(f"{place}/extend", json={"trials": 50}).status_code == 202
        extended = ended(client, place)
        assert max(trials_played.values()) == (60 if "cube" in asked else 30)
        whole = ended(client, client.post("/v1/rollouts", json=asked | {"trials": 50}).headers["Location"])
    assert extended["result"] == whole["result"]
    assert len(nardy.read_rollout(tmp_path / "rollouts")) == 2


def test_a_stop_keeps_the_queue_and_the_trials(tmp_path):
    with client_in(tmp_path) as client:
        first, second = (client.post("/v1/rollouts", json=ENDLESS).headers["Location"] for _ in range(2))
        before = wait_until(lambda: trials_at(client, first))
        assert client.post(f"{first}/extend", json={}).json()["reason"] == "still_running"
    with client_in(tmp_path) as client:
        kept = trials_at(client, first)
        assert kept >= before
        wait_until(lambda: trials_at(client, first) > kept)
        assert client.get(second).json()["state"] == "queued"


def test_a_job_that_another_network_began_keeps_its_result_and_names_no_path(tmp_path):
    with client_in(tmp_path) as client:
        place = client.post("/v1/rollouts", json={"id": UNROLLED, "trials": 4}).headers["Location"]
        first = ended(client, place)
    with client_in(tmp_path, nardy.Engine(1, network="strong")) as client:
        client.post(f"{place}/extend", json={"trials": 8})
        job = ended(client, place)
        assert (job["state"], job["result"]) == ("failed", first["result"])
        assert "another network" in job["error"]
        assert tmp_path.name not in job["error"]
        assert "сеть" in client.get(place, headers={"Accept-Language": "ru"}).json()["error"]


def test_expiry_removes_its_own_checkpoints_alone(tmp_path):
    with client_in(tmp_path, keep_seconds=1) as client:
        (tmp_path / "rollouts" / "mine.json").write_text("{}", encoding="utf-8")
        place = client.post("/v1/rollouts", json={"id": UNROLLED, "trials": 1}).headers["Location"]
        wait_until(lambda: client.get(place).status_code == 404)
    with client_in(tmp_path, keep_seconds=1):
        assert [path.name for path in (tmp_path / "rollouts").iterdir()] == ["mine.json"]


def test_a_servers_folder_of_version_1(tmp_path):
    shutil.copytree(SAMPLES / "server-v1", tmp_path / "folder", copy_function=shutil.copyfile)
    kept = json.loads((SAMPLES / "server-v1.json").read_text(encoding="utf-8"))
    with client_in(tmp_path / "folder", keep_seconds=10**10) as client:
        job = client.get(f"/v1/rollouts/{kept['job']}").json()
        assert (job["state"], [each["equity"] for each in job["result"]["plays"]]) == ("finished", kept["equities"])
        assert client.post("/v1/game", json={"action": "roll", **kept["match"]}).json()["dice"] == kept["dice"]


def test_a_folder_that_cannot_be_used_is_refused_and_left_as_it_is(tmp_path):
    ServerFolder(tmp_path)
    with closing(sqlite3.connect(tmp_path / "server.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(nardy.NardyError, match="has version 2"):
        ServerFolder(tmp_path)
    (tmp_path / "server.sqlite").write_bytes(b"my notes " * 100)
    with pytest.raises(nardy.NardyError, match="not a database"):
        ServerFolder(tmp_path)
    assert (tmp_path / "server.sqlite").read_bytes() == b"my notes " * 100


def test_by_default_each_port_has_a_lasting_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path)
    secrets = [services._server_folder(None, port).secret_for("ticket") for port in (8000, 8000, 8001, 0)]
    assert (secrets[0], len(set(secrets))) == (secrets[1], 3)
    (tmp_path / "port-1").touch()
    monkeypatch.setattr(speech, "_spoken", ENGLISH)
    assert tmp_path not in services._server_folder(None, 1).path.parents
    assert "nothing will outlast" in capsys.readouterr().err


def test_readiness_fails_without_room_or_a_folder(tmp_path):
    with client_in(tmp_path) as client:
        assert client.get("/v1/ready").status_code == 200
        (tmp_path / "rollouts").rmdir()
        assert (client.get("/v1/ready").json()["reason"], client.get("/v1/health").status_code) == ("not_ready", 200)
    with client_in(tmp_path, max_searches=0) as client:
        assert client.get("/v1/ready").json()["reason"] == "busy"


def test_slow_work_is_set_aside_and_holds_up_no_other():
    may_finish = threading.Event()

    async def run():
        lane = Lane(1, patience=0.01)
        slow = [asyncio.ensure_future(lane.run(lambda: may_finish.wait(60))) for _ in range(3)]
        await asyncio.sleep(0)
        await lane.run(may_finish.set)
        return await asyncio.gather(*slow)

    assert asyncio.run(run()) == [True] * 3


@pytest.mark.parametrize("route", ["evaluate", "cube", "hint"])
def test_a_shallow_search_does_not_stop_the_event_loop(tmp_path, route):
    has_begun, may_finish = threading.Event(), threading.Event()

    class Slow(nardy.Engine):
        def evaluate(self, *arguments, **options):
            has_begun.set()
            assert may_finish.wait(60)
            return super().cube(*arguments, **options)

        cube = evaluate

    with client_in(tmp_path, Slow(1)) as client, ThreadPoolExecutor(1) as pool:
        slow = pool.submit(client.post, f"/v1/{route}", json={"id": UNROLLED, "plies": 0})
        assert has_begun.wait(60)
        assert client.post("/v1/game", json={"action": "start"}).status_code == 200
        assert not slow.done()
        may_finish.set()
        assert slow.result().status_code == 200


def both_answer(server, client):
    """Asks for health until two workers are in the access log, and returns how often it has asked."""
    workers = []
    with ThreadPoolExecutor(4) as pool:

        def have_both_answered():
            answers = list(pool.map(client.get, ["/v1/health"] * 4))
            workers.extend(json.loads(server.stdout.readline())["worker"] for _ in answers)
            return len(set(workers)) == 2

        wait_until(have_both_answered)
    return len(workers)


def test_workers_share_their_metrics_and_their_log():
    with real_server("--workers", 2, "--access-log") as (server, client):
        client.get('/x%0A"y?token=1')
        line = json.loads(server.stdout.readline())
        assert (line["method"], line["path"], line["status"]) == ("GET", '/x\n"y', 404)
        asked = both_answer(server, client)
        assert metric(client, "nardy_requests_total", route="health", status="200") == asked
        assert metric(client, "nardy_request_seconds_count", route="other") == 1


def test_a_job_outlives_its_worker_and_no_worker_outlives_the_server():
    psutil = pytest.importorskip("psutil")

    def workers():
        return [each for each in psutil.Process(server.pid).children() if "--multiprocessing-fork" in each.cmdline()]

    with real_server("--workers", 2) as (server, client):
        place = client.post("/v1/rollouts", json=ENDLESS).headers["Location"]
        before = wait_until(lambda: trials_at(client, place))
        assert metric(client, "nardy_rollout_jobs", state="running") == 1
        killed = workers()
        for worker in killed:
            worker.kill()
        psutil.wait_procs(killed, 60)
        kept = trials_at(client, place)
        assert kept >= before
        wait_until(lambda: trials_at(client, place) > kept)
        client.delete(place)
        assert ended(client, place)["state"] == "cancelled"
        orphans = workers()
    assert len(orphans) == 2
    wait_until(lambda: not any(each.is_running() and each.status() != "zombie" for each in orphans))


@needs_sigterm
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(("query", "grace", "status"), [("seconds=1.5", 60, 200), ("seconds=100", 1, 503)])
def test_sigterm_lets_a_request_finish_or_refuses_it(workers, query, grace, status):
    match = written(random_match(1, nardy.Rules(), 7), "json").encode()
    is_sent = threading.Event()

    def body():
        yield match
        is_sent.set()

    flags = ["--workers", workers, "--grace-seconds", grace]
    with real_server(*flags, stderr=subprocess.PIPE) as (server, client), ThreadPoolExecutor(1) as pool:
        client.get("/v1/health")
        answer = pool.submit(client.post, f"/v1/analyse?plies=0&rollout_over=0&{query}", content=body())
        assert is_sent.wait(60)
        client.get("/v1/health")  # Connections are taken in order, so the other has been taken too.
        server.terminate()
        assert answer.result().status_code == status
        assert "Traceback" not in server.communicate()[1]
        assert server.returncode == 0


@pytest.mark.skipif(ON_WINDOWS, reason="Windows has no groups of processes to signal")
def test_ctrl_c_in_a_terminal_stops_the_workers_quietly():
    with real_server("--workers", 2, "--access-log", stderr=subprocess.PIPE, start_new_session=True) as (
        server,
        client,
    ):
        client.post("/v1/rollouts", json=ENDLESS)
        both_answer(server, client)
        os.killpg(server.pid, signal.SIGINT)
        assert server.communicate()[1] == ""
