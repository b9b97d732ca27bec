"""Which play a record means, when it may give the steps, the board after them, or the roll alone."""

from nardy._support.checks import Dice
from nardy.board.position import Play, Position, find_play
from nardy.board.rules import Rules
from nardy.diagram.notation import OFF, Step
from nardy.errors import IllegalPlayError, NardyError
from nardy.games.moves import Action
from nardy.records.transcript import WrittenMove


def read_play(
    position: Position, written: WrittenMove, dice: Dice, rules: Rules, *, is_last: bool, may_win: bool
) -> tuple[Play | None, str]:
    """The play, or None for a roll that was never played, and why it is illegal, if it is.

    Raises NardyError for a play that is unknown or cannot be made at all.
    """
    if written.play is not None and written.play.steps:
        try:
            return find_play(position, written.play, dice, rules), ""
        except IllegalPlayError as error:
            play = Play(position, written.play.steps)
            try:
                play.result  # noqa: B018
            except NardyError:
                raise error from None
            return play, str(error)

    plays = position.legal_plays(dice, rules) or [Play(position, ())]
    if written.result is not None:
        if legal := next((play for play in plays if play.result == written.result), None):
            return legal, ""
        play = Play(position, _steps_between(position, written.result), written.result)
        return play, f"no play of {dice[0]}{dice[1]} leads to the board that is given"
    if written.action == Action.ROLL and is_last:
        return None, ""
    if not plays[0].steps:
        return plays[0], ""
    if written.action == Action.ROLL and len(plays) > 1:
        raise NardyError(f"the play of {dice[0]}{dice[1]} is not given")
    if written.play is None:
        automatic = _automatic_play(plays)
        if is_last and not (automatic and automatic.result.is_over and may_win):
            return None, ""
        if automatic:
            return automatic, ""
    return Play(position, ()), f"{dice[0]}{dice[1]} could be played, and was not"


def _steps_between(before: Position, result: Position) -> tuple[Step, ...]:
    """Steps that take the mover's checkers from one board to the other, for a play of which no more is known."""
    counts = zip((before.borne_off[0], *before.mover), (result.borne_off[1], *result.opponent), strict=True)
    changes = [(place, new - old) for place, (old, new) in enumerate(counts)][::-1]
    left = [place for place, change in changes for _ in range(-change)]
    return tuple(zip(left, (place for place, change in changes for _ in range(change)), strict=True))


def _automatic_play(plays: list[Play]) -> Play | None:
    """The play that a server makes unasked: the only one, or in a race the one that bears off most."""
    if len(plays) == 1:
        return plays[0]
    if not plays[0].position.is_race:
        return None
    borne_off = [sum(end == OFF for _, end in play.steps) for play in plays]
    return plays[borne_off.index(max(borne_off))] if borne_off.count(max(borne_off)) == 1 else None
