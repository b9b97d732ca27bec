"""A match's decisions as the data from which the page draws. It is in no language, as the page words it.

To keep a page small, the choices are lists, and their equities and chances are whole thousandths.
"""

import math
from collections.abc import Iterator
from typing import Any

from nardy._support.text import one_line
from nardy.analysis.evidence import ROLLOUT, Rolled, RolledPlay
from nardy.analysis.results import Decision, MatchAnalysis
from nardy.analysis.searching import KEPT_PLAYS
from nardy.reports import analysis_words, boards
from nardy.rollouts.results import margin
from nardy.search.evaluation import CubeDecision, Evaluation, RankedPlay

_LEAST_LOSS_SHOWN = 0.0005


def paragraphs(*texts: str) -> str:
    return "\n".join(one_line(line) for text in texts for line in text.splitlines())


def steps_of(analysis: MatchAnalysis) -> Iterator[dict[str, Any]]:
    """Most turns begin with rightly not doubling, which is shown with the play and is not worth a stop."""
    games = analysis.match.games if analysis.match else []
    comments = {
        (number, index): move.comment for number, game in enumerate(games, 1) for index, move in enumerate(game.moves)
    }
    rolls = {(roll.game, roll.move): roll for roll in analysis.rolls}
    cubes = {(each.game, each.move): each.cube for each in analysis.decisions if each.cube}
    for decision in analysis.decisions:
        place = (decision.game, decision.move or 0)
        is_missed = decision.made == "no double"
        if is_missed and not decision.mark:
            continue
        step = _step(decision, cubes.get(place)) | _verdict(decision)
        step["id"] = f"g{place[0]}-{place[1] + 1}{'-cube' if is_missed else ''}"
        if not is_missed:
            step["comment"] = paragraphs(comments.get(place, "")) or None
            if roll := rolls.get(place):
                step |= {"luck": round(roll.luck, 3), "luckMark": roll.mark}
        yield {name: value for name, value in step.items() if value is not None}


def _step(decision: Decision, cube: CubeDecision | None) -> dict[str, Any]:
    chance = decision.winning_chance
    shown = [each for rank, each in enumerate(decision.candidates) if rank < KEPT_PLAYS or each.play == decision.play]
    is_among_shown = any(each.play == decision.play for each in shown)
    return {
        "game": decision.game,
        "turn": decision.turn,
        "player": decision.player,
        "kind": decision.kind,
        "xgid": decision.situation.xgid,
        "board": boards.as_arrays(decision.situation),
        "made": decision.made,
        "chance": None if chance is None else _thousandths(1 - chance if decision.player else chance)[0],
        "plays": [_candidate(each, shown[0], decision) for each in shown] or None,
        "routes": boards.routes(decision.play) if decision.play and not is_among_shown else None,
        "cube": cube and _cube(cube),
    }


def _verdict(decision: Decision) -> dict[str, Any]:
    if decision.is_open:
        return {"state": "open"}
    if not decision.legal:
        return {"state": "illegal"}
    if decision.winning_chance is None:  # SGF keeps nothing for a blocked roll
        return {"state": "not analysed"} if decision.made else {}
    if decision.loss < _LEAST_LOSS_SHOWN and not decision.loss_interval:
        return {}
    cost = decision.loss * decision.stake
    verdict = {
        "loss": round(decision.loss, 3),
        "interval": decision.loss_interval and [round(end, 3) for end in decision.loss_interval],
        "cost": round(cost, 4) if math.isfinite(cost) else None,
    }
    if not decision.mark:
        return verdict
    kinds = [decision.position_kind, *filter(None, [decision.cube_error_kind])]
    return verdict | {"mark": decision.mark, "best": decision.best, "kinds": kinds}


def _thousandths(*values: float) -> list[int]:
    """An error that is not known is left out."""
    return [round(1000 * value) for value in values if math.isfinite(value)]


def _depth(value: Evaluation) -> int | str | list[int]:
    """What `sayDepth` in words.js takes."""
    if not isinstance(value, Rolled):
        return value.level or value.plies
    return [value.trials] if value.method == ROLLOUT else one_line(value.method)


def _candidate(ranked: RankedPlay, best: RankedPlay, decision: Decision) -> list[object]:
    """The play, its routes, depth, chances and equity, how far that is from the best, and any margin of that."""
    # Two ways to one result are the same play, and the page knows the one that was made by its notation.
    play = decision.play if decision.play is not None and decision.play == ranked.play else ranked.play
    error = ranked.difference_error if isinstance(ranked, RolledPlay) else math.inf
    equities = _thousandths(ranked.equity, ranked.equity - best.equity, margin(error))
    return [str(play), boards.routes(play), _depth(ranked), _thousandths(*ranked.probabilities), *equities]


def _cube(cube: CubeDecision) -> list[object]:
    """The action, the depth and the chances, and then each choice's equity and any margin."""
    values = [_thousandths(equity, margin(error)) for equity, error in analysis_words.cube_values(cube)]
    return [cube.action.value, _depth(cube), _thousandths(*cube.probabilities), *values]
