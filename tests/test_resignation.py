"""Resignation as an offer, between people and with a bot."""

import copy
import io
import pickle

import nardy
import pytest
from helpers import SAMPLES, position
from nardy import Action, Bot, Cube, Game, IllegalActionError, Match, Move, Rules, Situation

SURE_GAMMON = position({13: 15}, {1: 2})


def rolled():
    match = Match(5, dice="31")
    match.new_game().roll()
    return match


def test_an_offer_waits_for_its_answer():
    game = rolled().games[0]
    game.offer_resignation(2)
    assert game.player == 1
    assert game.resignation_offer == (0, 2)
    assert not game.is_over
    assert game.legal_actions == [Action.RESIGN, Action.ACCEPT, Action.DECLINE]
    for attempt in (lambda: game.play("8/5 6/5"), game.offer_resignation, game.double):
        with pytest.raises(IllegalActionError, match="offer to resign must be answered"):
            attempt()
    with pytest.raises(IllegalActionError, match="not a move"):
        game._record(Move(1, Action.ACCEPT))
    game.decline()
    assert (game.player, game.resignation_offer, game.legal_actions) == (0, None, [Action.PLAY, Action.RESIGN])
    for attempt in (game.accept, game.decline):
        with pytest.raises(IllegalActionError, match="nobody has offered"):
            attempt()

    game.offer_resignation(3, player=1)
    game.accept()
    assert (game.winner, game.points, game.ending, game.player) == (0, 3, "resignation", None)
    assert game.moves[-1] == Move(1, Action.RESIGN, points=3)


def test_undoing_withdraws_an_offer_and_never_brings_one_back():
    game = rolled().games[0]
    before = game.moves, game.legal_actions
    for answer in (lambda: None, game.accept, game.resign):
        game.offer_resignation()
        answer()
        game.undo()
        assert (game.moves, game.legal_actions) == before


def test_an_offer_is_stored():
    match, file = rolled(), io.StringIO()
    match.games[0].offer_resignation(2)
    nardy.write_match(match, file, format="json")
    copies = [pickle.loads(pickle.dumps(match)), copy.deepcopy(match), nardy.read_match(io.StringIO(file.getvalue()))]
    for each in [*copies, nardy.read_match(SAMPLES / "offer-v1.json")]:
        each.games[0].accept()
        assert each.score == (0, 2)


@pytest.mark.parametrize(
    ("situation", "least"),
    [
        (Situation(SURE_GAMMON), 2),
        (Situation(SURE_GAMMON, rules=Rules(jacoby=True)), 1),
        (Situation(SURE_GAMMON, cube=Cube(2, "mover"), rules=Rules(jacoby=True)), 2),
        (Situation(SURE_GAMMON, match_length=3, score=(0, 2)), 1),
    ],
)
def test_a_bot_offers_and_accepts_what_a_lost_game_is_worth(engine, situation, least):
    bot = Bot("expert", engine)
    assert bot.resigns(situation) == least
    assert [bot.accepts(situation, size, situation.seat) for size in (1, 2, 3)] == [size >= least for size in (1, 2, 3)]


def test_a_bot_plays_on_while_any_dice_can_win(engine):
    """Four double sixes win the first race, which is one chance in millions. They are not enough for the second."""
    bot = Bot("expert", engine)
    assert bot.resigns(position({6: 14}, {1: 7})) == 0
    assert bot.resigns(position({6: 14}, {1: 6})) == 1


def test_a_bot_plays_on_while_any_dice_can_save_the_gammon(engine):
    assert Bot("expert", engine).resigns(position({12: 11, 6: 4}, {1: 7})) == 0


def test_a_bot_sees_the_roll_before_it_accepts(engine):
    board, bot = position({7: 1, 6: 14}, {1: 1}), Bot("expert", engine)
    assert bot.accepts(Situation(board, (6, 1)), 1, 1)
    assert not bot.accepts(Situation(board, (2, 1)), 1, 1)


def test_a_bot_offers_only_when_asked_to_and_only_once(engine):
    bot = Bot("expert", engine)
    game = Game(start=Situation(position({13: 15}, {1: 6}), cube=Cube(2, "mover")), seed=1)
    quiet = copy.deepcopy(game)
    bot.act(quiet)
    assert quiet.situation.dice

    bot.act(game, resign=True)
    assert game.resignation_offer == (1, 2)
    game.decline()
    while not game.is_over:
        game = copy.deepcopy(game)
        bot.act(game, resign=True)
    assert game.ending == "gammon"


def test_a_gammon_is_not_saved_for_certain_if_a_roll_can_land_in_gaps(engine):
    """21 bears a checker off in both, but 54 does so only if the 4 or the 5 point has one."""
    bot, theirs = Bot("expert", engine), {1: 1, 2: 1}
    assert bot.resigns(position({8: 1, 6: 2, 3: 2, 2: 3, 1: 7}, theirs)) == 0
    assert bot.resigns(position({6: 2, 5: 1, 4: 1, 3: 1, 2: 3, 1: 7}, theirs)) == 1


def test_what_a_bot_offers_is_what_playing_on_gives(engine):
    bot, offers = Bot("expert", engine), 0
    for seed in range(40):
        game, offered = Game(Rules(max_cube=1), seed=seed), None
        while not game.is_over:
            bot.act(game, resign=True)
            if game.resignation_offer:
                offered = offered or game.resignation_offer
                game.decline()
        assert offered in (None, (1 - game.winner, game.points))
        offers += offered is not None
    assert offers > 20


@pytest.mark.parametrize("reopened", [lambda match: match, lambda match: nardy.Match.from_dict(match.to_dict())])
def test_undo_takes_back_each_decline_and_offer_in_turn(reopened):
    match = nardy.Match(dice="31 42")
    game = match.new_game()
    steps = [game.roll, lambda: game.play("8/5 6/5"), lambda: game.offer_resignation(1), game.decline]
    steps += [lambda: game.offer_resignation(2), game.decline, game.roll]
    stages = []
    for step in steps:
        stages.append((game.moves, game.resignation_offer, game.legal_actions))
        step()
    for stage in reversed(stages):
        match = reopened(match)
        match.undo()
        game = match.games[0]
        assert (game.moves, game.resignation_offer, game.legal_actions) == stage
    assert not game.can_undo
