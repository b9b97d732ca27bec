"""An analysis as rows of words, for the terminal and for the page."""

import math
from collections.abc import Sequence

from nardy._support.language import Language
from nardy._support.text import one_line
from nardy.analysis.evidence import OURS, ROLLOUT, Rolled, RolledCube, RolledPlay
from nardy.analysis.profiling import ProfileRow
from nardy.analysis.results import Decision, Interval, MatchAnalysis, PlayerSummary
from nardy.reports.cells import Cells, chance_headings, cube_names, cube_verdict, percents, spread
from nardy.search.evaluation import CubeDecision, Evaluation


def title(analysis: MatchAnalysis) -> str:
    first, second = (one_line(player.name) for player in analysis.players)
    return f"{first} {analysis.score[0]} – {analysis.score[1]} {second}"


def method(analysis: MatchAnalysis, say: Language) -> str:
    kind = say("Match to {length}", length=analysis.match_length) if analysis.match_length else say("Money game")
    if analysis.level:
        return f"{kind}, {say('analysed at the level {level}', level=analysis.level)}"
    if analysis.analyser == OURS:
        return f"{kind}, {say('analysed at {plies}-ply', plies=analysis.plies)}"
    return f"{kind}, {say('analysed by {program}', program=one_line(analysis.analyser))}"


def heading(analysis: MatchAnalysis, say: Language) -> str:
    return f"{title(analysis)}. {method(analysis, say)}"


def left_out(analysis: MatchAnalysis, say: Language) -> list[str]:
    return [
        say("Not analysed from here on: {place}", place=say.message(one_line(place))) for place in analysis.left_out
    ]


def depth(value: Evaluation, say: Language) -> str:
    if not isinstance(value, Rolled):
        return value.level or say("{plies}-ply", plies=value.plies)
    if value.method != ROLLOUT:
        return one_line(value.method)
    return say("{trials} trials", trials=value.trials) if value.trials else say("rollout")


def with_interval(value: float, interval: Interval | None, digits: int) -> str:
    return f"{value:.{digits}f}" + (f" ({interval[0]:.{digits}f}–{interval[1]:.{digits}f})" if interval else "")


def summary_rows(players: Sequence[PlayerSummary], say: Language) -> Cells:
    """Headings, then a row for each player."""
    headings = (
        "Player", "Error rate (GNU Backgammon)", "Rating (GNU Backgammon)", "Decisions (GNU Backgammon)",
        "Performance rating (XG style)", "Equity lost on checkers", "Equity lost on the cube",
        "Doubtful / bad / very bad", "Luck",
    )  # fmt: skip
    return [list(map(say, headings))] + [
        [
            one_line(player.name),
            with_interval(player.gnubg_error_rate, player.gnubg_error_rate_interval, 1),
            say(player.gnubg_rating) if player.gnubg_rating else "",
            str(player.gnubg_decisions),
            with_interval(player.xg_performance_rating, player.xg_performance_rating_interval, 1),
            f"{player.checker_loss:.3f}",
            f"{player.cube_loss:.3f}",
            f"{player.doubtful} / {player.bad} / {player.very_bad}",
            f"{player.luck:+.3f}",
        ]
        for player in players
    ]


def profile_rows(heading: str, rows: Sequence[ProfileRow], say: Language) -> Cells:
    """Headings, then a row for each kind."""
    return [[heading, say("Decisions"), say("Mistakes"), say("Loss"), say("Error rate")]] + [
        [say(row.kind), str(row.decisions), str(row.mistakes), f"{row.loss:.3f}", f"{row.error_rate:.1f}"]
        for row in rows
    ]


def worth(value: float, analysis: MatchAnalysis, sign: str = "") -> str:
    """A chance of winning the match, or points."""
    return f"{value:{sign}.2%}" if analysis.match_length else f"{value:{sign}.3f}"


def totals(analysis: MatchAnalysis, say: Language) -> Cells:
    """A row for each total, and a column for each player."""
    unit = say("match chances") if analysis.match_length else say("points")
    headings = [say("Missed doubles"), say("Wrong doubles"), say("Wrong takes"), say("Wrong passes")]
    headings.append(say("Jokers / anti-jokers"))
    priced = say("Lost on checkers"), say("Lost on the cube"), say("Luck"), say("Result"), say("Luck-adjusted result")
    columns = [[*headings, *(f"{name}, {unit}" for name in priced)]]
    for player in analysis.players:
        errors = (
            (player.missed_doubles, player.missed_double_loss), (player.wrong_doubles, player.wrong_double_loss),
            (player.wrong_takes, player.wrong_take_loss), (player.wrong_passes, player.wrong_pass_loss),
        )  # fmt: skip
        columns.append(
            [
                *(f"{count} ({loss:.3f})" if count else "0" for count, loss in errors),
                f"{player.jokers} / {player.anti_jokers}",
                *(worth(cost, analysis) for cost in (player.checker_cost, player.cube_cost)),
                *(
                    worth(gain, analysis, "+")
                    for gain in (player.luck_worth, player.result, player.luck_adjusted_result)
                ),
            ]
        )
    whole = ([*first, *more] for first, more in zip(summary_rows(analysis.players, say), columns, strict=True))
    return [list(row) for row in zip(*whole, strict=True)]


def choices(decision: Decision, say: Language) -> tuple[str, str]:
    """What was done, and what was best."""
    word = say.play if decision.kind == "play" else say
    return "?" if decision.is_open else word(decision.made), word(decision.best)


def evidence_rows(decision: Decision, say: Language) -> Cells:
    """Headings, then each choice with how it was valued and its equity."""
    rows = [["", say("Depth"), say("Equity"), *chance_headings(say)]]
    for each in decision.candidates:
        equity = _with_margin(each.equity, each.standard_error if isinstance(each, RolledPlay) else math.inf)
        rows.append([say.play(str(each.play)), depth(each, say), equity, *percents(each.probabilities)])
    if cube := decision.cube:
        named = zip(cube_names(cube.action, say), cube_values(cube), strict=False)
        rows += ([name, "", _with_margin(*value)] for name, value in named)
        rows.append(
            [cube_verdict(cube.action, say), depth(cube, say), f"{cube.equity:+.3f}", *percents(cube.probabilities)]
        )
    return rows


def cube_values(cube: CubeDecision) -> list[tuple[float, float]]:
    """The equities of no double, double/take and double/pass, each with its standard error, or else infinity."""
    errors = (cube.no_double_error, cube.double_take_error) if isinstance(cube, RolledCube) else (math.inf, math.inf)
    return list(zip((cube.no_double, cube.double_take, cube.double_pass), (*errors, math.inf), strict=True))


def _with_margin(equity: float, standard_error: float) -> str:
    return f"{equity:+.3f} {spread(standard_error, 3)}" if math.isfinite(standard_error) else f"{equity:+.3f}"


def mistake_rows(analysis: MatchAnalysis, mistakes: Sequence[Decision], say: Language) -> Cells:
    """Headings, then a row for each mistake."""
    return [list(map(say, ("Loss", "Game", "Turn", "Player", "Dice", "Played", "Best")))] + [
        [
            with_interval(mistake.loss, mistake.loss_interval, 3),
            str(mistake.game),
            str(mistake.turn),
            one_line(analysis.players[mistake.player].name),
            "".join(map(str, mistake.situation.dice or ())),
            *choices(mistake, say),
        ]
        for mistake in mistakes
    ]
