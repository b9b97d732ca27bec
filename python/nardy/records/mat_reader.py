"""Reads Jellyfish .mat and .txt files, in the many dialects that programs write."""

import re

from nardy._support.checks import dice, quoted
from nardy.board.position import Position
from nardy.diagram import notation
from nardy.diagram.ids import read_xg_board
from nardy.errors import NardyError
from nardy.games.moves import Action
from nardy.records.transcript import Transcript, Warn, WrittenGame, WrittenMove, in_record, nackgammon

LONGEST_ROW = 1000
# A lone cell that begins after this column is the right-hand player's.
_MIDDLE = 20

_FLAGS = re.IGNORECASE | re.ASCII
_LENGTH = re.compile(
    r"\s*(?:(\d{1,9})[ -]+points?\s+match|(?:money|unlimited)\s+(?:session|game|match))\b[\s,;]*", _FLAGS
)
_GAME = re.compile(r"\s*game\s+\d+[\s,;]*", _FLAGS)
_SCORES = re.compile(r"\s*+(.*?):\s*+(\d{1,9})\s++(.*):\s*+(\d{1,9})[\s,;]*", _FLAGS)
_TAG = re.compile(r';? ?\[\s*+([^"\]]++)"(.*)"\s*\]\s*')
_SET_UP = re.compile(r";\s*set\s+pos\s*=\s*([^/\s]*)(?:/(\S*))?\s*", _FLAGS)
_ROW_NUMBER = re.compile(r"(?<![^\s])\d++\)")
_CELL = re.compile(
    r"""(?<![^\s)])(?:
        (?P<dice>\d\s?\d)\s?:(?:\s*+illegal\ play\s*+\((?P<board>.*?;[-\d;\s]++)\))?
      | (?P<double>doubles?)\b(?:\s*+(?:=+>|to)\s*+\d+)?
      | (?P<beaver>beavers?|raccoons?)\b(?:\s*+(?:=+>|to)\s*+\d+)?
      | (?P<take>takes?|accepts?)\b
      | (?P<pass>drops?|pass(?:es)?|rejects?)\b
      | wins?\s++(?P<won>\d{1,9})\s*+points?(?:\s++and\s+the\s+match)?
      | los(?:se|e)s\s++(?P<lost>\d{1,9})\s*+points?(?:\s++and\s+the\s+match)?
      | (?P<forfeit>resigned\s+match)
      | (?P<resign>resign(?:s|ed)?)\b(?:\s+(?:normal|single|gammon|backgammon|game))?
    )""",
    _FLAGS | re.VERBOSE,
)
_NO_MOVE = re.compile(r"(?:can ?not|can't|no) +(?:move|play)|\(?no move\)?|0/0", _FLAGS)
_SWITCHES = {"crawford": "crawford", "jacoby": "jacoby", "beaver": "beavers", "beavers": "beavers"}


def looks_like_mat(text: str) -> bool:
    return any(_LENGTH.fullmatch(line) or _GAME.fullmatch(line) for line in text[:1_000_000].split("\n"))


def read(text: str, warn: Warn) -> Transcript:
    reader = _Reader(warn)
    for number, line in enumerate(re.finditer(r".*\n?", text), 1):
        try:
            reader.read_line(line[0].replace("\xa0", " ").rstrip(), number)
        except NardyError as error:
            raise in_record(error, number) from error
    return reader.finish()


def _snowie_board(text: str) -> Position:
    """The board after an illegal play, as the next player sees it."""
    try:
        counts = [int(field) for field in text.split(";")[12:38]]
        bar, *points, next_bar = counts
    except ValueError:
        raise NardyError("cannot read the board of the illegal play") from None
    return Position(
        [*(max(count, 0) for count in points), abs(next_bar)], [*(max(-count, 0) for count in points[::-1]), abs(bar)]
    )


class _Reader:
    def __init__(self, warn: Warn) -> None:
        self._warn = warn
        self._transcript = Transcript()
        self._game: WrittenGame | None = None
        self._has_length = self._swapped = self._is_nackgammon = False
        self._tagged_players: dict[str, str] = {}
        self._comments: list[str] = []
        self._line = 0

    def read_line(self, line: str, number: int) -> None:
        self._line, text = number, line.strip()
        if not text:
            return
        if text.startswith((";", "#")) or (self._game is None and _TAG.fullmatch(text)):
            self._read_comment(text)
            return
        if len(line) > LONGEST_ROW:
            raise NardyError(f"the line is longer than the limit of {LONGEST_ROW:,} characters")
        self._attach_comments()
        if _GAME.fullmatch(line):
            self._begin_game()
        elif length := _LENGTH.fullmatch(line):
            if self._game is not None:
                raise NardyError("a second match begins here; a file holds one match")
            self._transcript.length, self._has_length = int(length[1] or 0), True
        elif self._game is None:
            if _ROW_NUMBER.match(text) and self._has_length:
                raise NardyError("there are moves before any line like 'Game 1'")
            self._comments.append(text)  # a title
        elif self._game.score is None:
            self._read_scores(line, self._game)
        else:
            self._read_row(line.expandtabs(), self._game)

    def finish(self) -> Transcript:
        self._attach_comments()
        transcript, tagged = self._transcript, self._tagged_players
        if transcript.players is None:
            transcript.players = (tagged.get("1", ""), tagged.get("2", ""))
        elif tagged.get("1") == transcript.players[1] != transcript.players[0]:
            # Tags such as "Player 1 Elo" follow the tags' order of players, which here is not the columns'.
            other = {"Player 1": "Player 2", "Player 2": "Player 1"}
            transcript.tags = {other.get(key[:8], key[:8]) + key[8:]: value for key, value in transcript.tags.items()}
        return transcript

    def _read_comment(self, text: str) -> None:
        if self._game is not None and (set_up := _SET_UP.fullmatch(text)):
            if self._game.moves or set_up[2] not in (None, "", "0"):
                raise NardyError("a position can be set only at the start of a game, with the cube in the centre")
            top, bottom = read_xg_board(set_up[1])
            self._game.board = Position(top, bottom) if self._swapped else Position(bottom, top)
        elif self._game is None and (tag := _TAG.fullmatch(text)):
            self._read_tag(tag[1].strip(), tag[2])
        else:
            self._comments.append(text[1:].strip())

    def _attach_comments(self) -> None:
        if self._comments:
            owner = self._transcript if self._game is None else self._game.moves[-1] if self._game.moves else self._game
            owner.comment = "\n".join([*filter(None, [owner.comment]), *self._comments])
            self._comments.clear()

    def _read_tag(self, key: str, value: str) -> None:
        name, setting = key.lower().replace(" ", ""), value.strip().lower()
        if name in _SWITCHES:
            self._transcript.rules[_SWITCHES[name]] = setting not in ("off", "false", "no", "0")
        elif name == "cubelimit":
            if re.fullmatch(r"[0-9]{1,5}", setting) and int(setting).bit_count() == 1 and int(setting) <= 2**15:
                self._transcript.rules["max_cube"] = int(setting)
        elif name == "variation":
            if setting not in ("", "backgammon", "standard", "nackgammon"):
                raise NardyError(f"the variation {quoted(value)} is not backgammon")
            self._is_nackgammon = setting == "nackgammon"
        elif name in ("player1", "player2"):
            self._tagged_players[name[-1]] = value
        else:
            self._transcript.tags[key] = value

    def _begin_game(self) -> None:
        if not self._has_length:
            raise NardyError("no line like '7 point match' (0 for money) comes before the first game")
        self._game = self._transcript.add_game(self._line)
        self._game.board = nackgammon() if self._is_nackgammon else None

    def _read_scores(self, line: str, game: WrittenGame) -> None:
        scores = _SCORES.fullmatch(line)
        if scores is None or re.match(r"\s*\d+\)\s+\d\d:", line):
            raise NardyError(
                f"expected the players and their scores, like 'Anna : 0   Boris : 0', not {quoted(line.strip())}"
            )
        names = (scores[1].strip(), scores[3].strip())
        self._transcript.players = self._transcript.players or names
        self._swapped = names != self._transcript.players and names[::-1] == self._transcript.players
        game.score = (int(scores[4]), int(scores[2])) if self._swapped else (int(scores[2]), int(scores[4]))
        game.line = self._line

    def _read_row(self, row: str, game: WrittenGame) -> None:
        """The first cell's column says whose it is. Others alternate, which also suits two rows glued together."""
        cells = list(_CELL.finditer(row))
        stray = _ROW_NUMBER.sub("", row[: cells[0].start()] if cells else row).strip()
        if stray and game.points is not None and not cells:
            self._warn(f"ignored the text {quoted(stray)}", self._line)
        elif stray:
            raise NardyError(
                f"cannot read {quoted(stray)}: a cell is a roll like '31: 8/5 6/5', a cube action or a result"
            )
        begins_on_right = bool(cells) and cells[0].start() > _MIDDLE
        first = 0 if begins_on_right == self._swapped else 1
        for index, cell in enumerate(cells):
            end = cells[index + 1].start() if index + 1 < len(cells) else len(row)
            rest = _ROW_NUMBER.sub("", row[cell.end() : end]).strip()
            player = (first + index) % 2
            if cell["dice"]:
                self._read_roll(cell, rest, player)
            elif rest.strip(".!"):
                raise NardyError(f"cannot read {quoted(rest)} after {quoted(cell[0])}")
            elif cell.lastgroup in ("double", "beaver", "take", "pass"):
                self._transcript.add_move(WrittenMove(self._line, player, Action(cell.lastgroup)))
            else:
                self._read_result(cell, player, game, is_sure=cell.start() > 0)

    def _read_roll(self, cell: re.Match[str], text: str, player: int) -> None:
        move = WrittenMove(self._line, player, Action.PLAY, dice(cell["dice"]))
        if cell["board"]:
            move.result = _snowie_board(cell["board"])
        elif text and not text.strip("?"):
            move.action = Action.ROLL
        elif text:
            move.play = notation.WrittenPlay(()) if _NO_MOVE.fullmatch(text) else notation.parse(text.rstrip("?!"))
        self._transcript.add_move(move)

    def _read_result(self, cell: re.Match[str], player: int, game: WrittenGame, *, is_sure: bool) -> None:
        if cell["won"] is None and game.points is not None:
            return
        if is_sure or game.winner is None:
            game.winner, game.winner_is_sure = player if cell["won"] or cell["forfeit"] else 1 - player, is_sure
        game.result_line = self._line
        if points := cell["won"] or cell["lost"]:
            game.points = int(points)
        elif cell["forfeit"] and self._transcript.length:
            game.points = self._transcript.length
