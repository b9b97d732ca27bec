"""Refusals have one shape and the client's language, and no option is silently ignored."""

import re

import nardy
import pytest
from helpers import START, blunders, board_of, position, written
from nardy.server.limits import Limits

pytest.importorskip("fastapi", reason="needs the extra `server`")
from fastapi.testclient import TestClient
from nardy.server.app import create_app

ROLLED = f"XGID={START}:0:0:1:31:0:0:0:0:10"
MATCH = written(blunders(names=("Anna", "<Boris>")), "json").encode()


@pytest.fixture(scope="module")
def client():
    app = create_app(nardy.Engine(1, network="fast"), Limits(max_body=20_000), "sesame", loopback_name="testserver")
    with TestClient(app, headers={"Authorization": "Bearer sesame"}) as client:
        yield client


def hitting(**more):
    return {"board": board_of(position({8: 1, 4: 2}, {20: 1})), "dice": "31", "rules": "russian", **more}


@pytest.mark.parametrize(
    ("route", "sent", "status", "reason", "fields"),
    [
        ("steps", {"json": hitting(made=[[8, 5], [5, 4]])}, 422, "hit_and_hide", {"dice": [3, 1], "point": 4}),
        ("steps", {"json": {"id": ROLLED, "made": [[13, 12]]}}, 422, "closed_point", {"dice": [3, 1], "point": 12}),
        ("steps", {"json": hitting(made=[[8, 5], [8, 7]])}, 422, "too_few_on_point", {"dice": [3, 1], "point": 8}),
        ("steps", {"json": hitting(made=[[4, 0]])}, 422, "not_home", {"dice": [3, 1]}),
        ("hint", {"json": {"id": ROLLED, "plies": 4}}, 422, "above_limit", {"name": "plies", "limit": 3}),
        ("hint", {"json": {"id": ROLLED, "plies": "2"}}, 422, "bad_input", {"problems": [{"place": "body.plies", "kind": "int_type"}]}),  # noqa: E501
        ("hint?plies=3", {"json": {"id": ROLLED}}, 422, "bad_input", {"name": "plies"}),
        ("hint", {"content": '{"id": "я"}'.encode("cp1251"), "headers": {"Content-Type": "application/json"}}, 422, "not_text", {}),  # noqa: E501
        ("hint", {"json": {"id": "x" * 30_000}}, 413, "too_large", {"limit": 20_000}),
        ("hint", {"headers": {"Authorization": ""}}, 401, "no_token", {}),
        ("hint", {"headers": {"Origin": "https://example.org"}}, 403, "other_site", {"origin": "https://example.org"}),
        ("analyse", {"content": b"hello"}, 422, "bad_record", {"line": 1}),
        ("analyse?bogus=1", {"content": MATCH}, 422, "bad_input", {"problems": [{"place": "query.bogus", "kind": "extra_forbidden"}]}),  # noqa: E501
        ("rollouts/0/extend", {"json": {}}, 404, "no_job", {}),
        ("nothing", {}, 404, "not_found", {}),
        ("health", {}, 405, "method_not_allowed", {}),
    ],
)  # fmt: skip
def test_a_refusal_has_its_reason_and_fields_in_either_language(client, route, sent, status, reason, fields):
    for language in ("en", "ru"):
        headers = {**sent.get("headers", {}), "Accept-Language": language}
        response = client.post(f"/v1/{route}", **sent | {"headers": headers})
        body = response.json()
        assert (response.status_code, body["reason"], body["fields"]) == (status, reason, fields)
        assert response.headers["Content-Language"] == language
        assert bool(re.search("[а-я]", body["detail"])) == (language == "ru")
        assert language == "en" or not re.search(r"\b(the|is|be|not)\b", body["detail"])


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("ru-RU,ru;q=0.9,en-US;q=0.8", "ru"),
        ("uk, RU ; q=0.8, en;q=0.7", "ru"),
        ("ru;q=0.5, en", "en"),
        ("ru;q=0", "en"),
        ("de, *;q=0.1", "en"),
        ("rue, ru;q=x, ;;", "en"),
    ],
)
def test_the_language_is_the_one_that_is_wanted_most(client, header, language):
    assert client.get("/v1/nothing", headers={"Accept-Language": header}).headers["Content-Language"] == language


@pytest.mark.parametrize("route", ["hint", "cube"])
def test_a_warning_is_translated_too(client, route):
    cubeless = {"id": f"XGID={START}:0:0:1:00:0:0:0:0:0"}
    assert "куб" in client.post(f"/v1/{route}", json=cubeless, headers={"Accept-Language": "ru"}).json()["warning"]


def test_an_analysis_is_rolled_out_as_asked(client, fast):
    found = client.post("/v1/analyse?plies=0&rollout_over=0.08&trials=36&seed=3", content=MATCH).json()
    expected = fast.analyse(blunders(), 0, rollout_over=0.08, trials=36, seed=3)
    assert [each["loss"] for each in found["decisions"]] == [each.loss for each in expected.decisions]
    assert found["decisions"][0]["loss_interval"]
    assert "rolled out" in client.post("/v1/analyse?trials=36", content=MATCH).json()["detail"]


@pytest.mark.filterwarnings("ignore::nardy.RolloutWarning")
def test_an_analysis_says_that_its_time_ran_out(client):
    response = client.post("/v1/analyse?rollout_over=0&seconds=0.001", content=MATCH, headers={"Accept-Language": "ru"})
    assert response.json()["warnings"] == ["время вышло раньше, чем закончились роллауты"]


def test_an_analysis_comes_as_the_page_that_the_command_writes(client, cli, tmp_path):
    (tmp_path / "match.json").write_bytes(MATCH)
    options = ["--network", "fast", "--lang", "ru", "--html", tmp_path / "page.html", "--save", tmp_path / "saved.json"]
    assert cli("analyse", tmp_path / "match.json", "--plies", 1, *options)[0] == 0
    for query, body in (("plies=1", MATCH), ("stored=true", (tmp_path / "saved.json").read_bytes())):
        page = client.post(f"/v1/analyse?format=html&{query}", content=body, headers={"Accept-Language": "ru"})
        assert page.headers["Content-Type"].startswith("text/html")
        assert page.content == (tmp_path / "page.html").read_bytes()


def test_the_servers_rules_do_not_contradict_a_record_that_has_its_own():
    with TestClient(create_app(nardy.Engine(1), Limits(), preset="russian")) as client:
        assert client.post("/v1/analyse?plies=0", content=MATCH).status_code == 200
        assert client.post("/v1/analyse?plies=0&rules=russian", content=MATCH).json()["reason"] == "own_rules"


def test_the_token_is_declared_and_head_is_answered(client):
    api = client.get("/openapi.json").json()
    assert [scheme["scheme"] for scheme in api["components"]["securitySchemes"].values()] == ["bearer"]
    open_paths = {
        path for path, routes in api["paths"].items() if any("security" not in each for each in routes.values())
    }
    assert open_paths == {"/v1/health", "/v1/ready"}
    for path in (*open_paths, "/"):
        assert client.head(path, headers={"Authorization": ""}).status_code == 200
