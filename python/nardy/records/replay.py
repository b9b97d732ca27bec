"""Plays a transcript through on the board to make a Match, filling in what files leave out."""

from dataclasses import replace
from itertools import zip_longest

from nardy._support.checks import Dice
from nardy.board.cube import Cube
from nardy.board.position import Play, Position, find_play
from nardy.board.rules import Rules
from nardy.board.situation import Situation
from nardy.diagram.notation import OFF, Step
from nardy.errors import IllegalPlayError, NardyError
from nardy.games.game import Game
from nardy.games.log import GameLog
from nardy.games.match import Match, add_game, next_frame
from nardy.games.moves import Action, Move
from nardy.games.state import OBJECTIONS, State
from nardy.records.transcript import Transcript, Warn, WrittenGame, WrittenMove, in_record


def build_match(transcript: Transcript, rules: Rules | None, warn: Warn) -> Match:
    """Without `rules`, they are what the file states or its games show."""
    chosen = rules or _evident_rules(transcript)
    match, warnings = _replayed(transcript, chosen)
    if rules is None and "jacoby" not in transcript.rules and any(map(_shows_jacoby, match.games)):
        match, warnings = _replayed(transcript, replace(chosen, jacoby=True))
    for message, line in warnings:
        warn(message, line)
    return match


def _evident_rules(transcript: Transcript) -> Rules:
    stated = dict(transcript.rules)
    openings = (game.moves[0].dice for game in transcript.games if game.moves and game.board is None)
    if any(dice and dice[0] == dice[1] for dice in openings):
        stated["opening"] = "reroll"
    if any(move.action == Action.BEAVER for game in transcript.games for move in game.moves):
        stated.setdefault("beavers", True)
    for name in ("jacoby", "beavers") if transcript.length else ():
        stated.pop(name, None)
    return Rules(**stated)


def _shows_jacoby(game: Game) -> bool:
    is_gammon = game.ending in ("gammon", "backgammon")
    return not game.match_length and is_gammon and game.points == 1 and game.situation.cube == Cube()


def _replayed(transcript: Transcript, rules: Rules) -> tuple[Match, list[tuple[str, int | None]]]:
    warnings: list[tuple[str, int | None]] = []
    match = Match(
        transcript.length, transcript.players or ("", ""), rules, tags=transcript.tags, comment=transcript.comment
    )
    for written, following in zip_longest(transcript.games, transcript.games[1:]):
        replayer = _GameReplayer(match, written, lambda message, line: warnings.append((message, line)))
        try:
            add_game(match, replayer.run(following.score if following else None))
        except NardyError as error:
            raise in_record(error, replayer.line) from error
    return match, warnings


def steps_between(before: Position, result: Position) -> tuple[Step, ...]:
    """Steps that take the mover's checkers from one board to the other, for a play of which no more is known."""
    counts = zip((before.borne_off[0], *before.mover), (result.borne_off[1], *result.opponent), strict=True)
    changes = [(place, new - old) for place, (old, new) in enumerate(counts)][::-1]
    left = [place for place, change in changes for _ in range(-change)]
    return tuple(zip(left, (place for place, change in changes for _ in range(change)), strict=True))


class _GameReplayer:
    _log: GameLog
    _state: State

    def __init__(self, match: Match, written: WrittenGame, warn: Warn) -> None:
        self._match, self._written, self._warn_at, self.line = match, written, warn, written.line

    def run(self, next_score: tuple[int, int] | None) -> GameLog:
        written = self._written
        self._begin()
        for move in written.moves:
            self.line = move.line
            self._make(move, is_last=move is written.moves[-1])
        self.line = written.result_line or self.line
        self._end(next_score)
        if self._state.result:
            self._log.winner, self._log.points, _ = self._state.result
        return self._log

    def _warn(self, message: str) -> None:
        self._warn_at(message, self.line)

    def _add(self, move: Move) -> None:
        self._state = self._state.after(move)
        self._log.moves.append(move)

    def _begin(self) -> None:
        match, written = self._match, self._written
        score = written.score or match.score
        if match.games and score != match.score:
            self._warn(
                f"the score is {score[0]}-{score[1]}, but the games before make it {match.score[0]}-{match.score[1]}"
            )
        crawford = written.crawford and match.rules.crawford and match.length - 1 in score
        if crawford is None and not match.games and any(move.action == Action.DOUBLE for move in written.moves):
            crawford = False  # a file that begins at match point may begin after the Crawford game
        start = None
        if written.board is not None or written.cube > 1 or written.holder is not None:
            seat = written.moves[0].player if written.moves else written.roller or 0
            board = written.board or Position.start()
            cube = Cube.held_by(written.holder, written.cube, seat)
            start = Situation(board.flipped() if seat else board, cube=cube, seat=seat, rules=match.rules)
        self._log = GameLog(next_frame(match, score, crawford), start, written.comment)
        self._state = State.first(self._log.frame, start)

    def _make(self, written: WrittenMove, *, is_last: bool) -> None:
        if self._state.result and written.dice and not (written.play and written.play.steps):
            return  # some programs roll once more for the loser
        self._fill_silences(written)
        if written.dice is None:
            reason = self._state.objection(written.action)
            self._add(Move(written.player, written.action, legal=not reason, comment=written.comment))
            if reason:
                self._warn(f"kept an illegal {written.action} ({OBJECTIONS[reason]})")
            return

        self._state.require(Action.ROLL, written.player)
        play, legal = self._read_play(written, written.dice, is_last=is_last)
        action = Action.ROLL if play is None else Action.PLAY
        self._add(Move(written.player, action, written.dice, play, legal=legal, comment=written.comment))

    def _fill_silences(self, written: WrittenMove) -> None:
        """Files leave out the take of a beaver, and sometimes the turns of a player who is closed out."""
        state, position, other = self._state, self._state.position, 1 - written.player
        if written.dice and state.asked is not None:
            self._take_beaver()
        elif state.player == other and state.asked is None and position.mover[-1] and min(position.opponent[:6]) > 1:
            self._add(Move(other, Action.PLAY, (6, 6), Play(position, ()), comment="closed out; no roll was recorded"))

    def _take_beaver(self) -> None:
        if self._state.asked is not None and self._log.moves[-1].action == Action.BEAVER:
            self._add(Move(self._state.asked, Action.TAKE))

    def _read_play(self, written: WrittenMove, dice: Dice, *, is_last: bool) -> tuple[Play | None, bool]:
        """The play, or None for a roll that was never played, and whether it is legal."""
        position, rules = self._state.position, self._match.rules
        if written.play is not None and written.play.steps:
            try:
                return find_play(position, written.play, dice, rules), True
            except IllegalPlayError as error:
                play = Play(position, written.play.steps)
                try:
                    play.result  # noqa: B018
                except NardyError:
                    raise error from None
                self._warn(f"kept an illegal play: {error}")
                return play, False

        plays = position.legal_plays(dice, rules)
        if written.result is not None:
            play = Play(position, steps_between(position, written.result), written.result)
            if play in plays:
                return plays[plays.index(play)], True
            self._warn(f"kept an illegal play of {dice[0]}{dice[1]}")
            return play, False
        if written.action == Action.ROLL and is_last:
            return None, True
        if not plays:
            return Play(position, ()), True
        if written.play is None:
            automatic = _automatic_play(plays)
            if is_last and not (automatic and automatic.result.is_over and self._written.winner != 1 - written.player):
                return None, True
            if automatic:
                return automatic, True
        self._warn(f"kept an illegal play: {dice[0]}{dice[1]} could be played, and was not")
        return Play(position, ()), False

    def _end(self, next_score: tuple[int, int] | None) -> None:
        state, written = self._state, self._written
        winner, points, is_sure = written.winner, written.points, written.winner_is_sure
        gains = [new - old for old, new in zip(state.frame.score, next_score or (), strict=False)]
        if gains and min(gains) == 0 < max(gains) and (winner is None or not is_sure or points is None):
            winner, points, is_sure = gains.index(max(gains)), points or max(gains), True
        if winner is None:
            return
        needed = state.frame.away or (10**6, 10**6)
        if state.result is None:
            if not is_sure:
                # With the columns gone, the likelier winner is the one ahead in the race.
                seat, (own_pips, other_pips) = state.roller or 0, state.position.pips
                winner = seat if own_pips <= other_pips else 1 - seat
                name = self._match.players[winner]
                self._warn(f"the line has lost its indentation, so it is a guess that {name} won")
            if points and points >= 2 * state.cube:
                self._take_beaver()
            self._add(Move(1 - winner, Action.RESIGN, points=self._conceded(points, needed[winner])))
            return
        most, worth = needed[state.result.winner], state.result.points
        if winner != state.result.winner and is_sure:
            self._warn(f"the file gives the game to {self._match.players[winner]}, who lost it on the board")
        elif points and min(points, most) != min(worth, most):
            self._warn(f"kept the file's {points} points for a game that is worth {worth}")
            self._state = state.awarded(min(points, most))

    def _conceded(self, points: int | None, needed: int) -> int:
        """The last result of a match may be capped, or a mere marker, so it becomes the least value that wins."""
        cube = self._state.cube
        if not points:
            return cube
        if points in (cube, 2 * cube, 3 * cube):
            return points
        if points < needed:
            self._warn(f"kept the file's {points} points for a resignation with the cube on {cube}")
            return points
        return next((size * cube for size in (1, 2, 3) if size * cube >= needed), needed)


def _automatic_play(plays: list[Play]) -> Play | None:
    """The play that a server makes unasked: the only one, or in a race the one that bears off most."""
    if len(plays) == 1:
        return plays[0]
    position = plays[0].position
    borne_off = [sum(end == OFF for _, end in play.steps) for play in plays]
    rearmost = max(point for point, count in enumerate(position.mover, 1) if count)
    in_contact = any(position.opponent[25 - rearmost :])
    return plays[borne_off.index(max(borne_off))] if borne_off.count(max(borne_off)) == 1 and not in_contact else None
