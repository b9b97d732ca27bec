"""Plays a transcript through on the board to make a Match, filling in what files leave out."""

from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest

from nardy._checks import Dice
from nardy.cube import Cube
from nardy.errors import IllegalActionError, NardyError, RecordError
from nardy.formats.notation import OFF, Step
from nardy.formats.transcript import Transcript, Warn, WrittenGame, WrittenMove
from nardy.game import Game
from nardy.match import Match
from nardy.moves import Action, Move
from nardy.position import Play, Position
from nardy.rules import Rules
from nardy.situation import Situation

_SIZES = {"gammon": 2, "backgammon": 3}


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
    return not game.match_length and game.ending in _SIZES and game.points == 1 and game.situation.cube == Cube()


def _replayed(transcript: Transcript, rules: Rules) -> tuple[Match, list[tuple[str, int | None]]]:
    warnings: list[tuple[str, int | None]] = []
    match = Match(
        transcript.length, transcript.players or ("", ""), rules, tags=transcript.tags, comment=transcript.comment
    )
    for written, following in zip_longest(transcript.games, transcript.games[1:]):
        replayer = _GameReplayer(match, written, lambda message, line: warnings.append((message, line)))
        try:
            replayer.run(following.score if following else None)
        except NardyError as error:
            raise RecordError(str(error), replayer.line) from error
    return match, warnings


def steps_between(before: Position, result: Position) -> tuple[Step, ...]:
    """Steps that take the mover's checkers from one board to the other, for a play of which no more is known."""
    counts = zip((before.borne_off[0], *before.mover), (result.borne_off[1], *result.opponent), strict=True)
    changes = [(place, new - old) for place, (old, new) in enumerate(counts)][::-1]
    left = [place for place, change in changes for _ in range(-change)]
    return tuple(zip(left, (place for place, change in changes for _ in range(change)), strict=True))


class _GameReplayer:
    _game: Game

    def __init__(self, match: Match, written: WrittenGame, warn: Warn) -> None:
        self._match, self._written = match, written
        self.line = written.line
        self._warn: Callable[[str], None] = lambda message: warn(message, self.line)

    def run(self, next_score: tuple[int, int] | None) -> None:
        written = self._written
        self._begin()
        for move in written.moves:
            self.line = move.line
            self._make(move, is_last=move is written.moves[-1])
        self.line = written.result_line or self.line
        self._end(next_score)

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
            start = Situation(
                board.flipped() if seat else board,
                cube=Cube.held_by(written.holder, written.cube, seat),
                seat=seat,
                rules=match.rules,
            )
        self._game = match.new_game(score=score, crawford=crawford, start=start)
        self._game.comment = written.comment

    def _make(self, written: WrittenMove, *, is_last: bool) -> None:
        game = self._game
        if game.is_over and written.action in (Action.ROLL, Action.PLAY) and not (written.play and written.play.steps):
            return  # some programs roll once more for the loser
        self._fill_silences(written)
        if written.dice is None:
            move = Move(written.player, written.action, comment=written.comment)
            try:
                game._record(move)
            except IllegalActionError as error:
                game._record(replace(move, legal=False))
                self._warn(f"kept an illegal {written.action} ({str(error).partition(': ')[2]})")
            return

        game._require(Action.ROLL, written.player)
        play, legal = self._read_play(written, written.dice, is_last=is_last)
        action = Action.ROLL if play is None else Action.PLAY
        game._record(Move(written.player, action, written.dice, play, legal=legal, comment=written.comment))

    def _fill_silences(self, written: WrittenMove) -> None:
        """Files leave out the take of a beaver, and sometimes the turns of a player who is closed out."""
        game, state = self._game, self._game._state
        if written.dice and state.asked is not None and game.moves[-1].action == Action.BEAVER:
            game.take()
        elif (
            game.player == 1 - written.player
            and state.asked is None
            and state.position.mover[-1]
            and min(state.position.opponent[:6]) > 1
        ):
            game._record(
                Move(
                    1 - written.player,
                    Action.PLAY,
                    (6, 6),
                    Play(state.position, ()),
                    comment="closed out; no roll was recorded",
                )
            )

    def _read_play(self, written: WrittenMove, dice: Dice, *, is_last: bool) -> tuple[Play | None, bool]:
        """The play, or None for a roll that was never played, and whether it is legal."""
        position, rules = self._game._state.position, self._game.rules
        if written.play is not None and written.play.steps:
            try:
                return position._find_play(written.play, dice, rules), True
            except IllegalActionError as error:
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
        game, written = self._game, self._written
        winner, points, is_sure = written.winner, written.points, written.winner_is_sure
        gains = [new - old for old, new in zip(game.start_score, next_score or (), strict=False)]
        if gains and min(gains) == 0 < max(gains) and (winner is None or not is_sure or points is None):
            winner, points, is_sure = gains.index(max(gains)), points or max(gains), True
        if winner is None:
            return
        needed = (
            game.match_length - game.start_score[winner if game.winner is None else game.winner]
            if game.match_length
            else 10**6
        )

        if not game.is_over:
            if not is_sure:
                # With the columns gone, the likelier winner is the one ahead in the race.
                situation = game.situation
                winner = situation.seat ^ (situation.position.pips[0] > situation.position.pips[1])
                self._warn(
                    f"the line has lost its indentation, so it is a guess that {self._match.players[winner]} won"
                )
                needed = game.match_length - game.start_score[winner] if game.match_length else needed
            if (
                game._state.asked is not None
                and game.moves[-1].action == Action.BEAVER
                and (points or 0) >= 2 * game._state.cube
            ):
                game.take()
            game._record(Move(1 - winner, Action.RESIGN, points=self._conceded(points, needed)))
        elif winner != game.winner and is_sure:
            self._warn(f"the file gives the game to {self._match.players[winner]}, who lost it on the board")
        elif points and min(points, needed) != min(game.points, needed):
            self._warn(f"kept the file's {points} points for a game that is worth {game.points}")
            game._award(min(points, needed))

    def _conceded(self, points: int | None, needed: int) -> int:
        """The last result of a match may be capped, or a mere marker, so it becomes the least value that wins."""
        cube = self._game._state.cube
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
