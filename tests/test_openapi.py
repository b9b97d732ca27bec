"""The OpenAPI document tells the truth."""

import nardy
import pytest
from helpers import START, random_match
from hypothesis import HealthCheck, given, settings, strategies
from nardy.records import mat_writer
from nardy.server.limits import Limits

pytest.importorskip("fastapi", reason="needs the extra `server`")
schemathesis = pytest.importorskip("schemathesis")
from fastapi.testclient import TestClient  # noqa: E402
from nardy.server.app import create_app  # noqa: E402
from schemathesis.specs.openapi import checks  # noqa: E402

ROLLED, UNROLLED = (f"XGID={START}:0:0:1:{dice}:0:0:0:5:10" for dice in ("31", "00"))
ABOUT_ONE = ("hint", "cube", "evaluate", "plays", "steps", "situation")
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(scope="module")
def client():
    limits = Limits(max_plies=0, max_trials=4, max_jobs=1000)
    with TestClient(create_app(nardy.Engine(1, network="fast"), limits)) as client:
        yield client


def test_generated_requests_get_documented_answers(client):
    api = schemathesis.openapi.from_dict(client.get("/openapi.json").json())
    for operation in api.get_all_operations():

        @settings(max_examples=25, suppress_health_check=list(HealthCheck))
        @given(
            strategies.one_of(operation.ok().as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)
        )
        def check(case):
            sent = case.as_transport_kwargs(base_url="http://testserver")
            body = {"content": sent["data"]} if isinstance(sent.get("data"), bytes) else {"json": sent.get("json")}
            case.validate_response(
                client.request(sent["method"], sent["url"], params=sent["params"], **body), checks=CHECKS
            )

        check()


def closed(schema):
    """With no room for keys that it does not name."""
    if isinstance(schema, list):
        return [*map(closed, schema)]
    if not isinstance(schema, dict):
        return schema
    return {name: closed(part) for name, part in schema.items()} | (
        {"additionalProperties": False} if "properties" in schema else {}
    )


def test_every_key_of_a_real_answer_is_documented(client):
    api = schemathesis.openapi.from_dict(closed(client.get("/openapi.json").json()))
    record = mat_writer.write(random_match(1, nardy.Rules(), 3)).encode()
    answers = [
        *((f"/v1/{route}", {"json": {"id": ROLLED}}) for route in ABOUT_ONE),
        ("/v1/hint", {"json": {"id": UNROLLED}}),
        ("/v1/game", {"json": {"action": "start", "dice": "verifiable", "with_moves": True}}),
        ("/v1/analyse", {"content": record}),
    ]
    for path, body in answers:
        api[path]["POST"].validate_response(client.post(path, **body).raise_for_status())
    api["/v1/health"]["GET"].validate_response(client.get("/v1/health"))
    for body in ({"id": ROLLED, "trials": 1}, {"id": UNROLLED}, {"id": UNROLLED, "cube": True}):
        place = client.post("/v1/rollouts", json=body).headers["Location"]
        while (response := client.get(place)).json()["state"] in ("queued", "running"):
            pass
        assert response.json()["result"]
        api["/v1/rollouts/{job}"]["GET"].validate_response(response)


def test_no_response_has_an_empty_schema(client):
    paths = client.get("/openapi.json").json()["paths"]
    responses = [each for path in paths.values() for route in path.values() for each in route["responses"].values()]
    assert all(content["schema"] for response in responses for content in response["content"].values())
