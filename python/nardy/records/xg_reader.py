"""Reads eXtreme Gammon's .xg and .xgp files."""

from itertools import islice

from nardy._support import checks
from nardy._support.files import decode
from nardy.board.position import Position
from nardy.diagram.diagram import Diagram
from nardy.errors import NardyError, RecordError
from nardy.games.moves import Action
from nardy.records.transcript import Fault, Restatement, Transcript, Warn, WrittenGame, WrittenMove
from nardy.records.xg_container import Container
from nardy.records.xg_records import MONEY, Analysed, Kind, Record

PROGRAM = "eXtreme Gammon"
_NEWEST_VERSION = 40
_HYPERGAMMON = 2
# Where a text is in UTF-16, then where it is in the older files' code page, and its most bytes there.
_NAMES = ((880, 9, 40), (1138, 50, 40))
_TAGS = {"Event": (622, 136, 128), "Site": (1396, 283, 128), "Round": (1654, 417, 128)}
_ANSWERS = (Action.PASS, Action.TAKE, Action.BEAVER)
_LONGEST_COMMENT = 1 << 18


def read(data: bytes, encoding: str | None, warn: Warn, *, with_analysis: bool) -> Transcript:
    container = Container(data)
    records = map(Record, container.records())
    rollouts = list(map(Record, container.rollouts())) if with_analysis else None
    reader = _Reader(_checked_header(next(records, None)), container.comments(), rollouts, encoding, warn)
    for record in records:
        reader.add(record)
    return reader.transcript


def read_position(data: bytes) -> Diagram | None:
    """The last record's, or None for a file of more than one turn. Nothing else in a position's file can be trusted."""
    records = list(islice(map(Record, Container(data).records()), 5))
    header, kinds = _checked_header(records[0] if records else None), [record.kind for record in records[1:]]
    if kinds not in ([Kind.GAME, Kind.CUBE], [Kind.GAME, Kind.CUBE, Kind.MOVE]):
        return None
    game, last, length = records[1], records[-1], _length(header)
    board, player, cube = (9, 64, 108) if last.kind == Kind.MOVE else (36, 12, 32)
    position, (value, holder), limit = last.board(board), last.cube(cube), _max_cube(header)
    # In an id, as on its screen, its player 1 sits at the bottom.
    return Diagram(
        (position.opponent, position.mover),
        seat=1 - last.player(player),
        dice=last.pair(100) if last.kind == Kind.MOVE and any(last.pair(100)) else None,
        cube=value,
        holder=None if holder is None else 1 - holder,
        score=(game.number(16), game.number(12)),
        length=length,
        crawford=bool(length) and game.flag(20),
        jacoby=not length and header.flag(101),
        beavers=not length and header.flag(102),
        max_cube=None if limit == 1024 else limit,
    )


def _checked_header(record: Record | None) -> Record:
    if record is None or record.kind != Kind.MATCH:
        raise NardyError("the eXtreme Gammon file holds no match or position")
    if record.number(552) > _NEWEST_VERSION:
        raise NardyError(f"the file has version {record.number(552)}, and nardy reads up to {_NEWEST_VERSION}")
    if record.number(96) == _HYPERGAMMON:
        raise NardyError("hypergammon is not backgammon")
    return record


def _length(header: Record) -> int:
    return 0 if header.number(92) == MONEY else header.number(92)


def _max_cube(header: Record) -> int:
    return 1 << (header.number(612) if header.number(552) >= 8 and 1 <= header.number(612) <= 15 else 10)


def _tags_of_date(days: float) -> dict[str, str]:
    from datetime import datetime, timedelta

    if not 1 < days < 10**6:
        return {}
    began = datetime(1899, 12, 30) + timedelta(seconds=round(days * 86_400))
    return {"EventDate": f"{began:%Y.%m.%d}"} | ({"EventTime": f"{began:%H.%M}"} if days % 1 else {})


class _Reader:
    def __init__(
        self, header: Record, comments: list[bytes], rollouts: list[Record] | None, encoding: str | None, warn: Warn
    ) -> None:
        """Without `rollouts`, the moves get no analysis."""
        self._rollouts = rollouts
        self._analysed_cube: Record | None = None
        self._comments, self._texts, self._warn = comments, dict[int, str](), warn
        self._is_first_turn, self._cube_comment = False, ""
        version = header.number(552)

        def text(wide: int, short: int, most: int) -> str:
            return (version >= 24 and header.wide_text(wide)) or decode(header.short_text(short, most), encoding)

        tags = {name: text(*place) for name, place in _TAGS.items()} | _tags_of_date(header.real(128))
        tags["Transcriber"] = header.wide_text(1960) if version >= 30 else ""
        rules = (
            {"crawford": header.flag(100)}
            if _length(header)
            else {"jacoby": header.flag(101), "beavers": header.flag(102)}
        )
        self._version = version
        self.transcript = Transcript(
            _length(header),
            (text(*_NAMES[0]), text(*_NAMES[1])),
            {**rules, "max_cube": _max_cube(header)},
            {name: value for name, value in tags.items() if value},
            self._comment(header, 576, 580),
            analyser=PROGRAM,
        )

    def add(self, record: Record) -> None:
        if record.kind == Kind.GAME:
            game, self._is_first_turn = self.transcript.add_game(None), True
            game.score, game.crawford, game.comment = record.pair(12), record.flag(20), self._comment(record, 56, 60)
            automatic_doubles = record.number(64) if self._version >= 26 else 0
            game.cube = 1 << automatic_doubles if not self.transcript.length and 0 <= automatic_doubles <= 10 else 1
        elif record.kind in (Kind.CUBE, Kind.MOVE, Kind.GAME_END):
            if not self.transcript.games:
                raise NardyError("the eXtreme Gammon file has a turn before any game")
            game = self.transcript.games[-1]
            try:
                {Kind.CUBE: self._add_cube, Kind.MOVE: self._add_move, Kind.GAME_END: self._end}[Kind(record.kind)](
                    record, game
                )
            except RecordError:  # a limit
                raise
            except NardyError as error:
                game.entries.append(Fault(None, str(error)))

    def _add_cube(self, record: Record, game: WrittenGame) -> None:
        player, comment = record.player(12), self._comment(record, 292)
        if self._is_first_turn:  # the game's own header may have no board
            board, (cube, game.holder), game.roller = record.board(36), record.cube(32), player
            game.board, game.cube = None if board == Position.start() else board, game.cube * cube
            self._is_first_turn = False
        self._analysed_cube = record if record.number(16) >= 0 and record.number(92) >= 0 else None
        if self._analysed_cube:
            self.transcript.left_out.add("analysis")
        if record.number(16) != 1:
            self._cube_comment = comment
            if comment and game.moves and record.number(16) == -1:
                game.comment = "\n".join(filter(None, [game.comment, comment]))
            return
        self.transcript.add_move(
            WrittenMove(None, player, Action.DOUBLE, comment=comment, analysis=self._analysis(None))
        )
        for turn, answer in enumerate(map(record.number, (20, 24, 28)), 1):
            if 0 <= answer < len(_ANSWERS):
                self.transcript.add_move(WrittenMove(None, (player + turn) % 2, _ANSWERS[answer]))
            if answer != _ANSWERS.index(Action.BEAVER):
                break

    def _add_move(self, record: Record, game: WrittenGame) -> None:
        if not any(record.pair(100)):
            return  # no roll was made
        comment = "\n".join(filter(None, [self._cube_comment, self._comment(record, 2524)]))
        move = WrittenMove(None, record.player(64), Action.ROLL, checks.dice(record.pair(100)), comment=comment)
        self._cube_comment, move.analysis = "", self._analysis(record if record.number(2472) >= 0 else None)
        if record.flag(2308):
            move.action, move.result = Action.PLAY, record.board(35).flipped()
        game.entries.append(Restatement(None, record.board(9)))
        self.transcript.add_move(move)

    def _analysis(self, move: Record | None) -> Analysed | None:
        cube, self._analysed_cube = self._analysed_cube, None
        if cube is None and move is None:
            return None
        self.transcript.left_out.add("analysis")
        return None if self._rollouts is None else Analysed(cube, move, self._rollouts)

    def _end(self, record: Record, game: WrittenGame) -> None:
        """The points that it states can be anything when a match is conceded, so the scores say what they were."""
        gains = [new - old for old, new in zip(game.score or (0, 0), record.pair(12), strict=True)]
        game.winner = record.player(24)
        game.points = gains[game.winner] if gains[game.winner] > 0 else None

    def _comment(self, record: Record, *offsets: int) -> str:
        indices = (index for index in map(record.number, offsets) if 0 <= index < len(self._comments))
        return "\n".join(filter(None, map(self._plain_text, indices)))

    def _plain_text(self, index: int) -> str:
        from striprtf.striprtf import rtf_to_text

        if index not in self._texts:
            try:
                text = rtf_to_text(
                    self._comments[index][:_LONGEST_COMMENT].decode("cp1252", "replace"), errors="replace"
                )
            except (ValueError, TypeError, LookupError, OverflowError):
                text = ""
                self._warn(f"left out comment {index + 1}, which is not readable RTF", None)
            # RTF gives a rare character as two UTF-16 units.
            self._texts[index] = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip("\0\r\n ")
        return self._texts[index]
