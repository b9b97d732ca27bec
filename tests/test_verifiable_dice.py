"""Dice that players can check, the record of the opening throw, and forfeits."""

import copy
import hashlib
import hmac
import itertools
import json
import pickle
from collections import Counter

import nardy
import pytest
from helpers import SECRET, record_of, verifiable_match, written
from nardy import IllegalActionError, Match, NardyError, Rules, verify_dice

RULES = [Rules(), Rules.russian()]


def is_fair(record):
    """It follows docs/dice.md, and uses nothing of nardy."""
    tags = record["tags"]
    secret = tags["Dice Secret"].encode()
    is_sound = hashlib.sha256(secret).hexdigest() == tags["Dice Commitment"] and 32 <= len(secret) <= 64
    for number, game in enumerate(record["games"], 1):
        messages = (f"{tags['Dice Seed 1']}\n{tags['Dice Seed 2']}\n{number}\n{n}" for n in itertools.count(1))
        digests = (hmac.digest(secret, message.encode(), "sha256") for message in messages)
        throws = ([byte % 6 + 1 for byte in digest if byte < 252][:2] for digest in digests)
        opening = [next(throws)]
        while opening[-1][0] == opening[-1][1]:
            opening.append(next(throws))
        if record["rules"]["opening"] == "shared_roll":
            throws = itertools.chain(opening[-1:], throws)
        rolls = [move for move in game["moves"] if "dice" in move]
        is_sound &= game["opening_throws"] == opening and rolls[0]["player"] == (opening[-1][1] > opening[-1][0])
        is_sound &= all(move["dice"] == sorted(next(throws), reverse=True) for move in rolls)
    return is_sound


def seeded(rules=RULES[0], seeds=("a", "b"), length=5):
    match = Match(length, rules=rules, secret=SECRET)
    for player, seed in enumerate(seeds):
        match.add_seed(player, seed)
    return match


def refusal(call, *arguments, **options):
    with pytest.raises(NardyError) as refused:
        call(*arguments, **options)
    return refused.value


@pytest.mark.parametrize("rules", RULES)
def test_a_verifier_written_from_the_manual_gets_the_same_dice(rules):
    matches = [verifiable_match(rules, (f"Аня {number}", "b")) for number in range(12)]
    assert any(len(game.opening_throws) > 1 for match in matches for game in match.games)
    for match in matches:
        assert is_fair(json.loads(written(match, "json")))
        assert verify_dice(match) == sum(bool(move.dice) for game in match.games for move in game.moves)


@pytest.mark.parametrize("rules", RULES)
def test_a_changed_roll_is_caught(rules):
    record = verifiable_match(rules).to_dict()
    rolls = [move for move in record["games"][1]["moves"] if "dice" in move]
    rolls[-1]["dice"] = [6, 6] if rolls[-1]["dice"] != [6, 6] else [5, 5]
    assert not is_fair(record)
    error = refusal(verify_dice, Match.from_dict(record))
    assert (error.reason, error.fields) == ("wrong_dice", {"game": 2, "turn": len(rolls)})


@pytest.mark.parametrize(
    ("tag", "value", "reason"),
    [
        ("Dice Seed 1", "another", "wrong_dice"),
        ("Dice Seed 2", "another", "wrong_dice"),
        ("Dice Secret", "f" * 64, "wrong_secret"),
        ("Dice Commitment", "f" * 64, "wrong_secret"),
    ],
)
def test_a_changed_proof_is_caught(tag, value, reason):
    match = verifiable_match(Rules())
    match.tags[tag] = value
    assert refusal(verify_dice, match).reason == reason


@pytest.mark.parametrize("rules", RULES)
def test_a_stolen_first_turn_is_caught_though_the_dice_are_right(rules):
    fair = seeded(rules).new_game()
    throws = [fair.roll() for _ in range(1 if rules.opening == "shared_roll" else 2)]
    match = seeded(rules)
    game = match.new_game()
    for throw in (throws[0][::-1], *throws[1:]):
        game.roll(throw)
    match.forfeit(0)
    match.reveal_secret()
    record = match.to_dict()
    assert refusal(verify_dice, match).fields == {"game": 1, "turn": 1}
    del record["games"][0]["opening_throws"]
    assert refusal(verify_dice, Match.from_dict(record)).fields == {"game": 1, "turn": 1}


def test_a_set_up_cannot_take_the_place_of_the_opening_throw():
    start = nardy.Situation(match_length=5)
    assert "set-up" in str(refusal(seeded().new_game, start=start))
    record = verifiable_match(Rules()).to_dict()
    game = record["games"][0]
    del game["opening_throws"]
    game["start"] = nardy.Situation(match_length=5, seat=game["moves"][0]["player"]).xgid
    assert refusal(verify_dice, Match.from_dict(record)).fields == {"game": 1, "turn": 1}


def test_no_face_and_no_roll_is_favoured():
    dice = seeded()._dice
    counts = Counter(dice.throw(0, number) for number in range(36_000))
    assert len(counts) == 36
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 67  # The 99.9% point of chi-squared.


@pytest.mark.parametrize("rules", RULES)
def test_undoing_storing_and_copying_give_the_same_rolls(rules):
    def act(match):
        game = match.games[-1]
        return game.play(next(iter(game.legal_plays), None)) if game.situation.dice else game.roll()

    for seed, actions in itertools.product(range(15), range(5)):
        match = seeded(rules, (str(seed), "b"))
        match.new_game()
        for _ in range(actions):
            act(match)
        stored = match.to_dict()
        assert SECRET not in json.dumps(stored)
        copies = [
            match,
            Match.from_dict(stored, secret=SECRET),
            copy.deepcopy(match),
            pickle.loads(pickle.dumps(match)),
        ]
        for each in copies[1:]:
            for _ in range(undone := seed % (actions + 1)):
                each.undo()
            for _ in range(undone):
                act(each)
        assert len({(*(act(each) for _ in range(6)), *each.games[0].opening_throws) for each in copies}) == 1


def test_the_secret_stays_out_until_play_is_over_and_then_ends_it():
    match = Match(0, secret=SECRET)
    game = match.new_game()
    match.add_seed(0, "a")
    assert refusal(game.roll).reason == "no_seed"
    assert refusal(match.add_seed, 0, "b").reason == "has_seed"
    match.add_seed(1, "b")
    game.roll()
    assert refusal(match.reveal_secret).reason == "still_playing"
    assert refusal(verify_dice, match).reason == "no_secret"
    assert verify_dice(match, secret=SECRET) == 1
    game.resign()
    for unknowing in (Match.from_dict(match.to_dict()), record_of(written(match, "mat")).match):
        assert refusal(unknowing.new_game().roll).reason == "no_secret"
    match.reveal_secret()
    assert refusal(match.new_game().roll).reason == "revealed"

    to_five = seeded()
    to_five.new_game().resign(player=0)
    assert refusal(to_five.reveal_secret).reason == "still_playing"


@pytest.mark.parametrize("secret", ["short", "x" * 65, "я" * 32, "a b" * 12, 10**40])
def test_a_secret_that_could_be_worked_out_is_refused_and_not_quoted(secret):
    assert str(secret) not in str(refusal(Match, secret=secret))


@pytest.mark.parametrize("seed", ["", "a\nb", "x" * 101, "\ud800", 7])
def test_a_seed_is_one_line(seed):
    assert refusal(Match(secret=SECRET).add_seed, 0, seed).reason == "bad_value"


@pytest.mark.filterwarnings("ignore::nardy.RecordWarning")
@pytest.mark.parametrize("name", ["match.json", "match.mat"])
@pytest.mark.parametrize("rules", RULES)
def test_the_command_checks_a_file(cli, tmp_path, name, rules):
    match = verifiable_match(rules)
    path = tmp_path / name
    nardy.write_match(match, path)
    commitment = match.dice_proof.commitment
    status, output, _ = cli("verify", path, "--commitment", f" {commitment.upper()} ")
    assert status == 0
    assert f"Rolls checked: {verify_dice(match)}." in output
    assert f"Seed of Anna: {match.dice_proof.seeds[0]}\n" in output
    assert "another commitment" in cli("verify", path, "--commitment", "0" * 64)[2]
    path.write_text(path.read_text(encoding="utf-8").replace('b]"', 'c]"'), encoding="utf-8")
    status, _, errors = cli("verify", path, "--lang", "ru")
    assert status == 2
    assert "партия 1: ход" in errors
    assert "из секрета следует" in errors


def test_a_match_with_ordinary_dice_cannot_be_verified():
    assert refusal(verify_dice, Match()).reason == "no_proof"
    assert refusal(Match.from_dict, Match().to_dict(), secret=SECRET).reason == "no_proof"
    assert "seed or a script" in str(refusal(Match, secret=SECRET, seed=1))


@pytest.mark.parametrize("rules", RULES)
def test_the_opening_throws_are_recorded_and_must_fit(rules):
    match = Match(3, rules=rules)
    game = match.new_game()
    for throws in ([(2, 2)], [(2, 2), (5, 5)], [(2, 2), (5, 5), (1, 4)]):
        game.roll(throws[-1])
        assert Match.from_dict(match.to_dict()).games[0].opening_throws == throws
    record = match.to_dict()
    record["games"][0]["opening_throws"].append([1, 2])
    assert "do not fit" in str(refusal(Match.from_dict, record))
    game.undo()
    assert game.opening_throws == [(2, 2), (5, 5)]


def test_a_forfeit_ends_the_match_whatever_the_score():
    match = Match(7, seed=1)
    match.new_game().resign(3, player=1)
    match.new_game().roll()
    match.forfeit(0)
    for each in (match, Match.from_dict(match.to_dict()), copy.deepcopy(match)):
        assert (each.winner, each.forfeited_by, each.score, each.games[-1].ending) == (1, 0, (3, 1), "resignation")
        for call in (each.new_game, lambda each=each: each.forfeit(1)):
            with pytest.raises(IllegalActionError, match="match is over"):
                call()
    with pytest.warns(nardy.RecordWarning, match="forfeited"):
        written(match, "mat")
    assert record_of(written(match, "json")).losses(match, "other.mat") == ["some of its moves or results"]
    match.undo()
    assert not match.is_over
