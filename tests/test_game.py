import nardy
import pytest
from helpers import position, story
from nardy import Action, Cube, Game, Match, Rules, Situation


def opened(game):
    """Player 0 has played 31, and player 1 is to roll."""
    game.roll((3, 1))
    game.play("8/5 6/5")
    return game


def borne_off(board, rules, cube=None):
    game = Game(rules, start=Situation(Situation.parse(board + ":0:0:1:00:0:0:0:0:10").position, cube=cube or Cube()))
    game.roll((2, 1))
    game.play("1/off")
    return game


@pytest.mark.parametrize(
    ("board", "standard", "bar_only"),
    [
        ("aA-----------------n------", 3, 3),
        ("-A----a------------n------", 3, 2),
        ("-A-----a-----------n------", 2, 2),
        ("aA-----------------m------", 1, 1),
    ],
)
def test_triple_double_single(engine, board, standard, bar_only):
    for rules, size in ((Rules(), standard), (Rules.russian(), bar_only)):
        game = borne_off(board, rules, Cube(4, "opponent"))
        assert (game.winner, game.points, game.ending) == (1, 4 * size, ["single", "gammon", "backgammon"][size - 1])
        situation = Situation.parse(board + ":0:0:1:00:0:0:0:0:10", rules)
        assert (
            engine.rollout(situation, 36, cubeful=False).equity == engine.evaluate(situation, 1).cubeless_equity == size
        )


def test_jacoby_counts_gammons_only_once_the_cube_is_turned():
    gammon = "-A-----a-----------n------"
    assert borne_off(gammon, Rules(jacoby=True)).points == 1
    assert borne_off(gammon, Rules(jacoby=True), Cube(2, "mover")).points == 4


def test_the_higher_die_opens_and_ties_are_thrown_again():
    game = Game(dice=["44", "25"])
    assert game.legal_actions == [Action.ROLL, Action.RESIGN]
    assert game.roll() == (2, 5)
    assert (game.player, game.situation.dice) == (1, (5, 2))


def test_a_tie_from_the_caller_changes_nothing():
    game = Game()
    game.roll((3, 3))
    assert (game.player, game.moves) == (None, [])


def test_the_russian_opener_rolls_afresh_and_may_not_double_first():
    game = Game(Rules.russian(), dice="61 55")
    game.roll()
    assert (game.player, game.legal_actions) == (0, [Action.ROLL, Action.RESIGN])
    assert game.roll() == game.situation.dice == (5, 5)


def test_the_cube_passes_to_the_taker():
    game = opened(Game())
    game.double()
    assert (game.player, game.legal_actions) == (0, [Action.TAKE, Action.PASS, Action.RESIGN])
    game.take()
    assert (game.player, game.situation.cube) == (1, Cube(2, "opponent"))
    assert Action.DOUBLE not in game.legal_actions


def test_a_pass_pays_the_old_cube():
    game = opened(Game())
    game.double()
    game.pass_()
    assert (game.winner, game.points, game.ending, game.legal_actions) == (1, 1, "pass", [])


def test_beavers_and_raccoons_leave_the_cube_with_the_first_taker():
    game = opened(Game(Rules(beavers=True, max_cube=8)))
    for action in (game.double, game.beaver, game.beaver):
        action()
    assert Action.BEAVER not in game.legal_actions
    game.take()
    assert (game.player, game.situation.cube) == (1, Cube(8, "opponent"))


@pytest.mark.parametrize(
    ("game", "act", "cause"),
    [
        (Game(), Game.double, "before the first roll"),
        (opened(Game()), Game.take, "nobody has doubled"),
        (opened(Game()), Game.play, "not been rolled"),
        (opened(Game(Rules(max_cube=1))), Game.double, "limit"),
        (opened(Game(match_length=5, score=(4, 2), crawford=True)), Game.double, "Crawford"),
        (opened(Game(match_length=5, score=(2, 4))), Game.double, "dead"),
        (opened(Game(dice=[])), Game.roll, "run out"),
        (Game(), Game.undo, "nothing to undo"),
        (Game(), Game.resign, "which player"),
    ],
)
def test_an_illegal_action_says_why_and_changes_nothing(game, act, cause):
    before = (game.situation, game.moves, game.legal_actions)
    with pytest.raises(nardy.IllegalActionError, match=cause):
        act(game)
    assert (game.situation, game.moves, game.legal_actions) == before


def test_a_roll_must_be_played_if_it_can_be():
    game = Game(start=Situation(position({25: 1}, {6: 2, 5: 2})))
    game.roll((6, 1))
    with pytest.raises(nardy.IllegalActionError, match="must be played"):
        game.play(None)
    game.undo()
    game.roll((6, 5))
    game.play(None)
    assert game.player == 0


def test_undoing_does_not_change_the_dice():
    game = opened(Game())
    first = game.roll()
    for _ in range(5):
        game.undo()
        assert game.roll() == first


def test_the_crawford_game_comes_once_and_the_match_ends():
    match = Match(4)
    for loser, size in ((1, 3), (0, 1), (0, 1), (1, 2)):
        match.new_game().resign(size, loser)
    assert [game.crawford for game in match.games] == [False, True, False, False]
    assert (match.score, match.winner) == ((5, 2), 0)
    with pytest.raises(nardy.IllegalActionError, match="match is over"):
        match.new_game()
    match.undo()
    assert match.score == (3, 2)
    assert not match.is_over


def test_a_seed_gives_the_same_match_again(engine):
    def played(seed):
        match = Match(seed=seed)
        game = match.new_game()
        while not game.is_over:
            game.roll()
            game.play(engine.best_play(game.situation))
        return story(match)

    assert played(1) == played(1) != played(2)


def test_a_replay_gives_the_situation_of_each_move():
    game = opened(Game())
    game.double()
    game.take()
    seen = [(situation.seat, situation.dice, situation.double_offered, str(move)) for situation, move in game.replay()]
    assert seen == [(0, (3, 1), False, "31: 8/5 6/5"), (1, None, False, "double"), (1, None, True, "take")]
