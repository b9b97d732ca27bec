"""Judges each turn of a match."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from nardy import _core
from nardy._support.checks import Dice
from nardy._support.progress import Progress
from nardy.analysis import ratings
from nardy.analysis.results import Decision, MatchAnalysis, RollLuck
from nardy.board.situation import Situation
from nardy.games.match import Match
from nardy.games.moves import Action, Move
from nardy.search.evaluation import CubeDecision, Evaluation
from nardy.search.searcher import Searcher


class _Turn(NamedTuple):
    """A roll, or a double with its answer."""

    game: int
    number: int
    situation: Situation
    move: Move
    answer: Move | None
    is_opening: bool


def _turns(match: Match) -> Iterator[_Turn]:
    for game_number, game in enumerate(match.games, 1):
        entries, number = list(game.replay()), 1
        for index, (situation, move) in enumerate(entries):
            if move.action == Action.DOUBLE:
                answer = entries[index + 1][1] if index + 1 < len(entries) else None
                yield _Turn(game_number, number, situation, move, answer, False)
            elif move.dice:
                rolled = replace(situation, dice=move.dice, seat=move.player)
                yield _Turn(game_number, number, rolled, move, None, index == 0 and game.start is None)
                number += 1


def _winning_chance(value: Evaluation) -> float:
    return value.probabilities.win if value.match_winning_chance is None else value.match_winning_chance


class _Judge:
    def __init__(self, searcher: Searcher, plies: int) -> None:
        self._searcher, self._plies = searcher, plies

    def judge(self, turn: _Turn) -> tuple[list[Decision], list[RollLuck]]:
        decisions: list[Decision] = []
        if turn.move.action == Action.DOUBLE or (turn.situation.may_double and not turn.is_opening):
            decisions += self._cube_decisions(turn)
        if turn.move.dice is None:
            return decisions, []
        if turn.move.play is not None:
            decisions.append(self._play_decision(turn, turn.move.dice))
        luck = self._luck(turn, turn.move.dice)
        return decisions, [RollLuck(turn.game, turn.number, turn.move.player, turn.situation, luck)]

    def _cube_decisions(self, turn: _Turn) -> Iterator[Decision]:
        situation = replace(turn.situation, dice=None)
        cube, doubled = self._searcher.cube(situation, self._plies), turn.move.action == Action.DOUBLE
        legal = turn.move.legal or not doubled

        def decision(
            kind: Literal["double", "take"], made: str, best: str, loss: float, *, close: bool, obvious: bool
        ) -> Decision:
            loss, mine = max(loss, 0.0) if legal else 0.0, kind == "double"
            return Decision(
                turn.game,
                turn.number,
                turn.move.player if mine else 1 - turn.move.player,
                kind,
                situation if mine or not legal else replace(situation, double_offered=True),
                made,
                best if loss else made,
                loss,
                ratings.mark(loss),
                _winning_chance(cube) if mine else 1 - _winning_chance(cube),
                counts_for_gnubg=legal and close,
                counts_for_xg=legal and (not obvious or loss >= ratings.XG_TRIVIAL),
                legal=legal,
            )

        chosen = min(cube.double_take, cube.double_pass) if doubled else cube.no_double
        words = ("double", "no double") if doubled else ("no double", "double")
        yield decision(
            "double",
            *words,
            cube.equity - chosen,
            close=doubled or ratings.is_close_for_gnubg(cube),
            obvious=ratings.is_obvious_for_xg(cube),
        )
        if turn.answer is not None and turn.answer.action != Action.RESIGN:
            loss = _cost_of_answer(cube, turn.answer.action) - min(cube.double_take, cube.double_pass)
            obvious = abs(cube.double_take - cube.double_pass) < ratings.XG_TRIVIAL
            yield decision("take", turn.answer.action.value, cube.action.answer, loss, close=True, obvious=obvious)

    def _play_decision(self, turn: _Turn, dice: Dice) -> Decision:
        play, legal = turn.move.play, turn.move.legal
        ranking = self._searcher.hint(turn.situation, dice, self._plies, least=1, required=play)
        best, loss = ranking[0] if ranking else None, 0.0
        if best and legal:
            loss = best.equity - next(ranked.equity for ranked in ranking if ranked.play == play)
        best_play = best.play if best and (loss or not legal) else play
        unforced = legal and len(ranking) > 1
        equities = [ranked.equity for ranked in ranking]
        return Decision(
            turn.game,
            turn.number,
            turn.move.player,
            "play",
            turn.situation,
            str(play),
            str(best_play),
            loss,
            ratings.mark(loss),
            _winning_chance(best or self._searcher.evaluate(turn.situation, 0)),
            counts_for_gnubg=unforced,
            counts_for_xg=unforced and max(equities) - min(equities) >= ratings.XG_TRIVIAL,
            legal=legal,
            play=play,
            best_play=best_play,
        )

    def _luck(self, turn: _Turn, dice: Dice) -> float:
        """The 0-ply equity after this roll, less its mean over all rolls."""
        situation = turn.situation
        equities = self._searcher.roll_equities(situation, cubeful=True)
        if not turn.is_opening:
            return equities[dice] - _mean(equities, doubles=True)
        # Either player might have opened.
        doubles = situation.rules.opening == "reroll"
        theirs = self._searcher.roll_equities(situation.after(None), cubeful=True)
        return equities[dice] - (_mean(equities, doubles=doubles) - _mean(theirs, doubles=doubles)) / 2


def _mean(equities: dict[Dice, float], *, doubles: bool) -> float:
    ways = {(high, low): 1 if high == low else 2 for high, low in equities if doubles or high != low}
    return sum(equities[dice] * count for dice, count in ways.items()) / sum(ways.values())


def _cost_of_answer(cube: CubeDecision, answer: Action) -> float:
    """The doubler's equity after an answer."""
    take = cube.double_take / _core.BEAVER_FACTOR if cube.action.answer == "beaver" else cube.double_take
    return {Action.PASS: cube.double_pass, Action.TAKE: take, Action.BEAVER: _core.BEAVER_FACTOR * take}[answer]


def analyse(searcher: Searcher, match: Match, plies: int, progress: Progress | None) -> MatchAnalysis:
    from concurrent.futures import ThreadPoolExecutor

    turns, judge = list(_turns(match)), _Judge(replace(searcher, threads=1), plies)
    decisions: list[Decision] = []
    rolls: list[RollLuck] = []
    pool = ThreadPoolExecutor(searcher.threads)
    try:
        for done, (judged, luck) in enumerate(pool.map(judge.judge, turns), 1):
            decisions += judged
            rolls += luck
            if progress:
                progress(done, len(turns))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)

    first, second = (
        ratings.summarise(
            name,
            [each for each in decisions if each.player == player],
            [each for each in rolls if each.player == player],
        )
        for player, name in enumerate(match.players)
    )
    left_out = tuple(f"game {number}, {game.damage}" for number, game in enumerate(match.games, 1) if game.damage)
    return MatchAnalysis(match.length, match.score, plies, (first, second), tuple(decisions), tuple(rolls), left_out)
