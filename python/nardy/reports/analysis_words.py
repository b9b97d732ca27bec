"""An analysis as rows of words, for the terminal and for the page."""

from collections.abc import Sequence

from nardy._support.language import Language
from nardy._support.text import one_line
from nardy.analysis.results import Decision, MatchAnalysis, PlayerSummary


def heading(analysis: MatchAnalysis, say: Language) -> str:
    first, second = (one_line(player.name) for player in analysis.players)
    kind = say("Match to {length}", length=analysis.match_length) if analysis.match_length else say("Money game")
    depth = say("analysed at {plies}-ply", plies=analysis.plies)
    return f"{first} {analysis.score[0]} – {analysis.score[1]} {second}. {kind}, {depth}"


def left_out(analysis: MatchAnalysis, say: Language) -> list[str]:
    return [say("Not analysed from here on: {place}", place=one_line(place)) for place in analysis.left_out]


def summary_rows(players: Sequence[PlayerSummary], say: Language) -> list[list[str]]:
    """Headings, then a row for each player."""
    headings = (
        "Player", "Error rate (GNU Backgammon)", "Rating (GNU Backgammon)", "Decisions (GNU Backgammon)",
        "Performance rating (XG style)", "Equity lost on checkers", "Equity lost on the cube",
        "Doubtful / bad / very bad", "Luck",
    )  # fmt: skip
    return [list(map(say, headings))] + [
        [
            one_line(player.name),
            f"{player.gnubg_error_rate:.1f}",
            say(player.gnubg_rating) if player.gnubg_rating else "",
            str(player.gnubg_decisions),
            f"{player.xg_performance_rating:.1f}",
            f"{player.checker_loss:.3f}",
            f"{player.cube_loss:.3f}",
            f"{player.doubtful} / {player.bad} / {player.very_bad}",
            f"{player.luck:+.3f}",
        ]
        for player in players
    ]


def choices(decision: Decision, say: Language) -> tuple[str, str]:
    """What was done, and what was best."""
    word = say.play if decision.kind == "play" else say
    return word(decision.made), word(decision.best)


def mistake_rows(analysis: MatchAnalysis, mistakes: Sequence[Decision], say: Language) -> list[list[str]]:
    """Headings, then a row for each mistake."""
    return [list(map(say, ("Loss", "Game", "Turn", "Player", "Dice", "Played", "Best")))] + [
        [
            f"{mistake.loss:.3f}",
            str(mistake.game),
            str(mistake.turn),
            one_line(analysis.players[mistake.player].name),
            "".join(map(str, mistake.situation.dice or ())),
            *choices(mistake, say),
        ]
        for mistake in mistakes
    ]
