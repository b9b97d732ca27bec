import json
import socket
import subprocess
import time

import nardy
import pytest
from helpers import START, board_of, position, random_match, running, wait_until
from nardy.cli.services import _listen
from nardy.records import mat_writer
from nardy.server.limits import Limits

pytest.importorskip("fastapi", reason="needs the extra `server`")
import httpx
from fastapi.testclient import TestClient
from nardy.server.app import create_app

ROLLED, UNROLLED = (f"XGID={START}:0:0:1:{dice}:0:0:0:0:10" for dice in ("31", "00"))
ENDLESS = {"id": UNROLLED, "seconds": 60}


def client_with(token=None, origins=(), **limits):
    return TestClient(create_app(nardy.Engine(1), Limits(**limits), token, origins))


@pytest.fixture
def client():
    with client_with(max_body=20_000, max_jobs=2) as client:
        yield client


def in_state(client, job, state):
    return wait_until(lambda: (found := client.get(f"/v1/rollouts/{job}").json())["state"] == state and found)


def test_answers_are_the_command_lines(client, cli):
    for route, xgid in (("hint", ROLLED), ("hint", UNROLLED), ("cube", UNROLLED)):
        assert client.post(f"/v1/{route}", json={"id": xgid}).json() == json.loads(cli("hint", xgid, "--json")[1])
    job = client.post("/v1/rollouts", json={"id": ROLLED, "trials": 20, "seed": 1, "top": 2}).json()["job"]
    assert in_state(client, job, "finished")["result"] == json.loads(
        cli("rollout", ROLLED, "--trials", 20, "--seed", 1, "--top", 2, "--json")[1]
    )


def test_the_other_routes(client, engine):
    assert len(client.post("/v1/plays", json={"id": UNROLLED, "dice": [3, 1]}).json()["plays"]) == 16
    assert client.post("/v1/evaluate", json={"id": UNROLLED}).json()["equity"] == engine.evaluate(UNROLLED).equity
    assert client.post("/v1/board", json={"id": ROLLED}).text == nardy.Situation.parse(ROLLED).svg()
    assert client.get("/v1/health").json()["network"] == engine.network_id
    assert "/v1/rollouts/{job}" in client.get("/openapi.json").json()["paths"]
    match = random_match(1, nardy.Rules(), 1)
    analysis = client.post("/v1/analyse?plies=0", content=mat_writer.write(match).encode("cp1251")).json()
    assert analysis["players"][0]["gnubg_error_rate"] == engine.analyse(match, 0).players[0].gnubg_error_rate


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("hint", {"id": "hello"}, 422, "neither an XGID"),
        ("hint", {}, 422, "id"),
        ("hint", {"id": ROLLED, "plies": 4}, 422, "limit of 3"),
        ("hint", {"id": "x" * 30_000}, 413, "limit"),
        ("hint", {"id": ROLLED, "board": board_of(nardy.Position.start())}, 422, "either an id or a board"),
        ("hint", {"board": [[1] * 25] * 2}, 422, "15"),
        ("hint", {"id": ROLLED, "rules": {"max_cube": 3}}, 422, "max_cube"),
        ("hint", {"id": ROLLED, "rules": {"raccoons": True}}, 422, "raccoons"),
        ("hint", {"id": ROLLED, "match_length": 3, "score": [3, 0]}, 422, "is over"),
        ("steps", {"id": ROLLED, "made": [[13, 12]]}, 422, "step 1"),
        ("plays", {"id": UNROLLED}, 422, "no dice"),
        ("rollouts", {"id": ROLLED, "trials": 10**7}, 422, "limit"),
        ("rollouts", {"id": ROLLED, "seed": -1}, 422, "seed"),
        ("rollouts", {"id": ROLLED, "plays": ["24/1"]}, 422, "not a legal play"),
        ("rollouts", {"id": ROLLED, "checkpoint": "file"}, 422, "checkpoint"),
        ("analyse", {"a": 1}, 422, "not a match"),
    ],
)
def test_bad_requests_are_refused_with_a_cause(client, route, body, status, cause):
    response = client.post(f"/v1/{route}", json=body)
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_arrays_and_rules_stand_for_an_id_and_answers_keep_the_stakes(client):
    board, rules = position({8: 1, 4: 2}, {20: 1}), nardy.Rules(hit_and_hide="not_at_home", max_cube=8)
    situation = nardy.Situation(board, (3, 1), nardy.Cube(2, "mover"), (1, 4), 7, rules=rules, seat=0)
    asked = {"board": board_of(board), "dice": [3, 1], "cube_value": 2, "cube_owner": "mover", "score": [1, 4]}
    asked |= {"match_length": 7, "seat": 0, "rules": {"hit_and_hide": "not_at_home", "max_cube": 8}}
    expected = {situation.after(play).xgid: [*map(list, play.steps)] for play in board.legal_plays((3, 1), rules)}
    for route in ("plays", "hint"):
        answer = client.post(f"/v1/{route}", json=asked).json()
        assert answer["xgid"] == situation.xgid
        assert {row["result_xgid"]: row["steps"] for row in answer["plays"]} == expected
    steps = client.post("/v1/steps", json=asked | {"made": [[8, 5]]}).json()
    assert (steps["next_steps"], steps["board"][1][24]) == ([[4, 3, 1]], 1)


def test_a_play_that_ends_the_game_has_its_points(client):
    asked = {"board": board_of(position({6: 1, 1: 1}, {13: 15})), "dice": "61", "cube_value": 2, "cube_owner": "mover"}
    plays = client.post("/v1/plays", json=asked).json()["plays"]
    assert sorted((row["points"], sum(row["result_board"][1])) for row in plays) == [(0, 1), (4, 0)]


def test_only_the_named_origins_may_call(client):
    def allowed(client, origin):
        asking = {
            "Access-Control-Request-Method": "POST",
            "Access-Control-Request-Headers": "authorization,content-type",
        }
        answers = (
            client.options("/v1/game", headers={"Origin": origin, **asking}),
            client.post("/v1/game", headers={"Origin": origin}),
        )
        return [answer.headers.get("Access-Control-Allow-Origin") for answer in answers]

    assert allowed(client, "https://a.example") == [None, None]
    with client_with("secret", ["https://A.example:443/", "http://localhost:3000"]) as shared:
        for origin in ("https://a.example", "http://localhost:3000"):
            assert allowed(shared, origin) == [origin, origin]
        assert allowed(shared, "https://b.example") == [None, None]


@pytest.mark.parametrize("origin", ["a.example", "https://a.example/game", "https://*.example"])
def test_what_is_no_origin_is_refused(cli, origin):
    status, _, errors = cli("serve", "--port", 0, "--cors", origin)
    assert status == 2
    assert "a scheme and a host" in errors


def test_a_streamed_body_is_limited_too(client):
    for route in ("analyse", "hint"):
        assert client.post(f"/v1/{route}", content=iter([b"x" * 15_000] * 2)).status_code == 413


def test_jobs_queue_up_to_a_limit_and_can_be_cancelled(client):
    first, second, third = (client.post("/v1/rollouts", json=ENDLESS) for _ in range(3))
    assert [each.status_code for each in (first, second, third)] == [202, 202, 429]
    wait_until(lambda: client.get(first.headers["Location"]).json()["result"])
    assert client.post("/v1/hint", json={"id": ROLLED}).status_code == 200
    assert client.delete(second.headers["Location"]).json()["state"] == "cancelled"
    client.delete(first.headers["Location"])
    assert in_state(client, first.json()["job"], "cancelled")["result"]["trials"] > 0
    assert client.post("/v1/rollouts", json=ENDLESS).status_code == 202


def test_finished_jobs_expire():
    with client_with(keep_seconds=1) as client:
        job = client.post("/v1/rollouts", json={"id": UNROLLED, "trials": 1}).json()["job"]
        in_state(client, job, "finished")
        time.sleep(1.1)
        assert client.get(f"/v1/rollouts/{job}").status_code == 404


def test_a_busy_server_refuses_deep_searches_only():
    with client_with(max_searches=0) as client:
        assert [client.post("/v1/hint", json={"id": ROLLED, "plies": plies}).status_code for plies in (0, 2)] == [
            200,
            503,
        ]


def test_a_token_guards_all_but_the_page_and_health():
    with client_with(token="secret") as client:
        for header, status in (("", 401), ("Bearer wrong", 401), ("Bearer secret", 200)):
            assert client.post("/v1/cube", json={"id": ROLLED}, headers={"Authorization": header}).status_code == status
        assert client.get("/").status_code == client.get("/v1/health").status_code == 200


@pytest.mark.parametrize("route", ["analyse?plies=4", "hint"])
def test_work_stops_when_its_client_leaves(route):
    match = mat_writer.write(random_match(1, nardy.Rules(), 7)).encode()
    slow = json.dumps({"id": f"XGID={START}:0:0:1:22:0:0:0:0:10", "plies": 4}).encode() if route == "hint" else match
    flags = ["--port", 0, "--max-plies", 4, "--threads", 1]
    with running("serve", *flags, stderr=subprocess.PIPE) as server:
        address = server.stdout.readline().split()[-1]
        usage = pytest.importorskip("psutil").Process(server.pid)
        for sent in (*[slow] * 4, slow[:20]):  # the last upload breaks off
            head = f"POST /v1/{route} HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\n"
            head += f"Content-Length: {len(slow)}\r\n\r\n"
            with socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2]))) as client:
                client.sendall(head.encode() + sent)
                time.sleep(0.3)
        assert httpx.post(f"{address}/v1/analyse?plies=0", content=match, timeout=60).status_code == 200
        before = usage.cpu_times().user
        time.sleep(0.5)
        assert usage.cpu_times().user - before < 0.1
        server.kill()
        assert server.communicate()[1] == ""


def test_connections_send_without_delay():
    with (
        _listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_the_servers_rules_are_for_requests_that_name_none():
    with TestClient(create_app(nardy.Engine(1), Limits(), preset="russian")) as client:
        started = [client.post("/v1/game", json={"action": "start", **own}) for own in ({}, {"rules": "standard"})]
        assert [each.json()["document"]["rules"]["hit_and_hide"] for each in started] == ["never", "allowed"]
        assert '<option value="russian" selected' in client.get("/").text
