"""Matches over `POST /v1/game`."""

import io
import json
import random

import nardy
import pytest
from helpers import SECRET, START, position, random_match
from nardy.server.limits import Limits

pytest.importorskip("fastapi", reason="needs the extra `server`")
from fastapi.testclient import TestClient
from nardy.server.app import create_app
from nardy.server.game_bodies import GameView


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(nardy.Engine(1), Limits(max_plies=1))) as client:
        yield client


@pytest.fixture
def act(client):
    def act(view, action, **fields):
        response = client.post("/v1/game", json={"action": action, "document": view and view["document"], **fields})
        assert response.status_code == 200, response.text
        GameView.model_validate(response.json(), extra="forbid")
        return response.json()

    return act


def stored(match):
    file = io.StringIO()
    nardy.write_match(match, file, format="json")
    return {"document": json.loads(file.getvalue())}


def opened(view):
    return nardy.read_match(io.StringIO(json.dumps(view["document"])))


def rolled():
    match = nardy.Match(5, dice="31")
    match.new_game().roll()
    return stored(match)


@pytest.mark.parametrize("rules", ["standard", "russian", {"beavers": True, "jacoby": True}])
def test_every_listed_action_works_and_no_other_does(client, act, rules):
    choices = random.Random(1)
    view = act(None, "start", length=0 if isinstance(rules, dict) else 25, rules=rules, players=["Аня", "<b>"])
    odds = {"step": 30, "roll": 10, "play": 10, "take": 5, "decline": 10, "pass": 0.3, "accept": 0.3}
    for _ in range(300):
        legal = view["legal_actions"]
        wrong = choices.choice([each for each in [*nardy.Action, "start", "undo"] if each not in legal])
        assert client.post("/v1/game", json={"action": wrong, "document": view["document"]}).status_code == 422

        ready = [each for each in legal if each != "play" or not view["next_steps"]]
        if not ready or view["match_winner"] is not None:
            break
        action = choices.choices(ready, [odds.get(each, 1) for each in ready])[0]
        fields = {"step": {"step": choices.choice(view["next_steps"] or [0])}, "resign": {"player": 0}}
        view = act(view, action, **fields.get(action, {}))
        game = opened(view).games[-1]
        assert (view["player"], view["xgid"]) == (game.player, game.situation.xgid)
        assert [sum(side) + off for side, off in zip(view["board"], view["borne_off"], strict=True)] == [15, 15]


def test_bots_finish_a_match(act):
    view = act(None, "start", length=2)
    while view["match_winner"] is None:
        view = act(view, "start") if view["result"] else act(view, "bot", level="expert")
    match = opened(view)
    assert (match.winner, list(match.score), view["legal_actions"]) == (view["match_winner"], view["score"], ["undo"])
    assert view["result"] == {name: getattr(match.games[-1], name) for name in ("winner", "points", "ending")}


def test_steps_show_on_the_board_and_outlast_an_offer(act):
    first = act(rolled(), "step", step=[8, 5])
    assert (first["made"], first["board"][0][4], first["pips"]) == ([[8, 5, 3]], 1, [164, 167])
    assert {die for *_, die in first["next_steps"]} == {1}
    assert act(first, "undo") == act(rolled(), "show")
    declined = act(act(first, "resign"), "decline")
    whole = act(declined, "step", step=[6, 5, 1])
    assert (whole["next_steps"], whole["player"]) == ([], 0)
    assert act(whole, "play")["last_move"]["play"] == "8/5 6/5"
    assert act(first, "play", play="24/23 13/10")["xgid"] == act(first, "play", play=[[13, 10], [24, 23]])["xgid"]


def test_the_document_does_not_decide_the_dice(act):
    view = act(None, "start", rules="russian")
    thrown = act(view, "roll")
    assert thrown["player"] == (thrown["opening_throw"][1] > thrown["opening_throw"][0])
    assert len({tuple(act(thrown, "roll")["dice"]) for _ in range(40)}) > 8


def test_a_bot_offers_to_resign_unless_told_not_to(act):
    match = nardy.Match()
    match.new_game(start=nardy.Situation(position({13: 15}, {1: 2})))
    assert act(stored(match), "bot", level="expert", resign=False)["dice"]
    offered = act(stored(match), "bot", level="expert")
    assert (offered["resignation_offer"], offered["player"]) == ({"player": 1, "size": 2}, 0)
    assert act(offered, "accept")["score"] == [2, 0]


def test_any_record_comes_back_whole(act):
    match = random_match(3, nardy.Rules.russian(), 7)
    match.tags["Event"], match.comment = "Кубок", "<script>"
    assert act(stored(match), "show")["document"] == stored(match)["document"]


@pytest.mark.parametrize(
    ("fields", "cause", "reason"),
    [
        ({"action": "step", "step": [13, 12]}, "cannot become a legal play", "closed_point"),
        ({"action": "step", "step": [8, 5], "player": 1}, "other player's turn", "out_of_turn"),
        ({"action": "play"}, "must be played", "must_play"),
        ({"action": "roll"}, "must be played first", "not_played"),
        ({"action": "roll", "dice": [6, 6]}, "dice", "bad_input"),
        ({"action": "bot"}, "limit of 1", "above_limit"),
        ({"action": "start", "length": 3}, "length cannot be given", "bad_input"),
        ({"action": "jump"}, "jump", "bad_input"),
        ({"action": "show", "document": {"id": START}}, "not a match", "bad_input"),
        ({"action": "show", "document": rolled()["document"] | {"steps": [[1, 0]]}}, "step 1", "too_few_on_point"),
    ],
)
def test_refusals_name_their_cause(client, fields, cause, reason):
    response = client.post("/v1/game", json=rolled() | fields)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert response.json()["reason"] == reason


def test_a_match_begins_from_the_start_that_is_asked_for(act, client):
    nackgammon = nardy.Position.start(nardy.Rules(start="nackgammon"))
    for asked in ({"rules": {"start": "nackgammon"}}, {"rules": "russian", "start_position": "nackgammon"}):
        assert act(None, "start", **asked)["board"][0] == list(nackgammon.mover)
    with TestClient(create_app(nardy.Engine(1), Limits(), start="nackgammon")) as other:
        view = other.post("/v1/game", json={"action": "start", "rules": "russian"}).json()
        assert view["document"]["rules"]["start"] == "nackgammon"
        assert '<option value="nackgammon" selected' in other.get("/").text

    view = act(act(None, "start", rules={"start": "hypergammon"}), "roll")
    assert view["borne_off"] == [0, 0]
    refused = client.post("/v1/game", json={"action": "bot", "level": "expert", "document": view["document"]})
    assert (refused.status_code, refused.json()["reason"]) == (422, "unlearnt_variant")


def refused(client, view, action, **fields):
    response = client.post("/v1/game", json={"action": action, "document": view and view["document"], **fields})
    assert response.status_code == 422
    return response.json()


@pytest.mark.parametrize("rules", ["standard", "russian"])
@pytest.mark.parametrize("holder", ["site", "server"])
def test_verifiable_dice_repeat_and_keep_their_secret_until_the_end(client, act, rules, holder):
    if holder == "site":
        view = act(None, "start", length=1, rules=rules, secret=SECRET)
        key = {"secret": SECRET}
    else:
        view = act(None, "start", length=1, rules=rules, dice="verifiable")
        key = {"ticket": view.pop("ticket")}
    seen = [view]
    assert "seed" in view["legal_actions"]
    assert refused(client, view, "roll", **key)["reason"] == "no_seed"
    view = act(act(view, "seed", player=0, seed="Аня"), "seed", player=1, seed="b")
    assert refused(client, view, "roll")["reason"] == "no_secret"
    assert refused(client, view, "roll", secret="f" * 64)["reason"] == "wrong_secret"
    assert refused(client, view, "reveal", **key)["reason"] == "still_playing"
    while view["match_winner"] is None:
        seen.append(view)
        if "roll" in view["legal_actions"] and len(seen) < 20:
            rolled = act(view, "roll", **key)
            again = act(act(rolled, "undo"), "roll", **key)
            assert rolled["document"] == again["document"] == act(view, "roll", **key)["document"]
        view = act(view, "bot", level="expert", **key)

    assert nardy.verify_dice(opened(view), commitment=seen[0]["dice_proof"]["commitment"]) > 10
    for hidden in (view["dice_proof"]["secret"], *key.values()):
        assert hidden not in json.dumps(seen)
    assert view["legal_actions"] == []
    assert refused(client, view, "undo", **key)["reason"] == "revealed"


def test_a_ticket_is_good_for_one_match_of_one_server(client, act):
    view = act(None, "start", dice="verifiable")
    assert "cannot start another" in refused(client, None, "start", ticket=view["ticket"])["detail"]
    with TestClient(create_app(nardy.Engine(1), Limits())) as other:
        assert refused(other, view, "show", ticket=view["ticket"])["reason"] == "wrong_secret"


def test_a_money_session_is_closed_by_revealing_its_secret(client, act):
    view = act(act(act(None, "start", secret=SECRET), "resign", player=0), "accept", secret=SECRET)
    assert view["dice_proof"]["secret"] is None
    assert "reveal" in view["legal_actions"]
    view = act(view, "reveal", secret=SECRET)
    assert view["dice_proof"]["secret"] == SECRET
    assert refused(client, view, "start", secret=SECRET)["reason"] == "revealed"


def test_a_site_supplies_its_own_dice(client, act):
    view = act(None, "start", length=3, dice="supplied")
    assert refused(client, view, "roll")["reason"] == "no_dice"
    view = act(view, "roll", dice=[4, 4])
    assert (view["player"], view["opening_throw"]) == (None, [4, 4])
    view = act(act(view, "roll", dice=[1, 3]), "play", play="8/5 6/5", player=1)
    assert refused(client, view, "bot", level="expert")["reason"] == "no_dice"
    assert refused(client, view, "roll", dice=[7, 1])["reason"] == "bad_value"
    view = act(view, "bot", level="expert", dice=[5, 6])
    assert (view["dice"], opened(view).games[0].opening_throws) == ([6, 5], [(4, 4), (1, 3)])
    assert refused(client, act(view, "bot", level="expert"), "double", player=0)["reason"] == "out_of_turn"


def test_either_player_can_forfeit_at_any_time(client, act):
    view = act(act(rolled(), "step", step=[8, 5]), "forfeit", player=1)
    assert (view["match_winner"], view["score"], opened(view).forfeited_by) == (0, [1, 0], 1)
    assert "match is over" in refused(client, view, "start")["detail"]
    assert "player" in refused(client, rolled(), "forfeit")["detail"]


def test_a_match_begins_from_a_position_and_lists_its_moves(act):
    xgid = f"XGID={START}:1:1:1:31:2:4:0:7:10"
    view = act(None, "start", position=xgid)
    assert (view["xgid"], view["document"]["length"]) == (xgid, 7)
    (move,) = act(view, "play", play="8/5 6/5", with_moves=True)["moves"]
    assert (move["xgid"], move["play"]) == (xgid, "8/5 6/5")
