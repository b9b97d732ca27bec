"""A fast backgammon engine: rollouts, analysis and match records.

Most work begins with a `Situation` and an `Engine`:

>>> import nardy
>>> situation = nardy.Situation.parse("XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10")
>>> print(nardy.Engine().hint(situation)[0].play)
8/5 6/5
"""

from nardy import _core
from nardy._support.watching import watched
from nardy.analysis.evidence import RolledCube, RolledPlay
from nardy.analysis.files import Record, read_analysis, read_record, write_analysis
from nardy.analysis.results import Decision, MatchAnalysis, PlayerSummary, RollLuck
from nardy.board.batch import legal_plays_batch, points_batch
from nardy.board.cube import Cube, CubeAction
from nardy.board.position import Play, PlaySoFar, Position
from nardy.board.rules import Rules, StartPosition
from nardy.board.situation import Situation
from nardy.bots.bot import Bot, Level
from nardy.bots.choices import Choices
from nardy.bots.duel import DuelResult, duel
from nardy.diagram.looks import DiagramOptions
from nardy.engine import Engine
from nardy.errors import (
    AmbiguousPlayError,
    IllegalActionError,
    IllegalPlayError,
    MalformedPlayError,
    NardyError,
    RecordError,
    RecordWarning,
    RolloutWarning,
)
from nardy.games.committed_dice import DiceProof
from nardy.games.game import Game
from nardy.games.match import Match
from nardy.games.moves import Action, Move
from nardy.games.schema import MatchDocument
from nardy.games.state import Ending
from nardy.games.verifying import verify_dice
from nardy.openings.book import BookEntry, OpeningBook, opening_book
from nardy.records.files import RECORD_SUFFIXES, read_match, write_match
from nardy.records.id_list import ListedId, read_ids
from nardy.rollouts.options import (
    DEFAULT_TRIALS,
    LONGEST_TRIAL,
    MOST_CANDIDATES,
    RolloutOptions,
    TrialOptions,
    rollout_options,
)
from nardy.rollouts.results import BatchRow, CubeRollout, PlayRollout, RolloutResult
from nardy.rollouts.saved import SavedRollout, find_rollouts, read_rollout
from nardy.rollouts.statistics import GameStatistics, RolloutStatistics, SideStatistics
from nardy.search.depth import MOST_PLIES, ROLLOUT_LEVELS
from nardy.search.evaluation import CubeDecision, Evaluation, Probabilities, RankedPlay, ResultList
from nardy.search.match_equity import MatchEquityTable
from nardy.search.provenance import Provenance
from nardy.search.rows import RowConditions
from nardy.search.self_play import SelfPlay
from nardy.search.study import ScoreValues, TemperatureMap

__version__ = _core.VERSION
"""The release, such as "0.4.0"."""

# The API reference follows this order.
__all__ = [  # noqa: RUF022
    "Position", "Play", "PlaySoFar", "Cube", "Rules", "StartPosition", "Situation", "read_ids", "ListedId",
    "DiagramOptions", "legal_plays_batch", "points_batch",
    "Engine", "Evaluation", "Probabilities", "RankedPlay", "CubeDecision", "CubeAction", "ScoreValues",
    "ResultList", "Provenance", "TemperatureMap", "MatchEquityTable", "RowConditions", "SelfPlay", "watched",
    "MOST_PLIES", "ROLLOUT_LEVELS",
    "TrialOptions", "RolloutOptions", "rollout_options", "RolloutResult", "PlayRollout", "CubeRollout", "BatchRow",
    "read_rollout", "find_rollouts", "SavedRollout", "DEFAULT_TRIALS", "LONGEST_TRIAL", "MOST_CANDIDATES",
    "RolloutStatistics", "GameStatistics", "SideStatistics", "opening_book", "OpeningBook", "BookEntry",
    "Game", "Match", "Move", "Action", "Ending", "MatchDocument", "DiceProof", "verify_dice",
    "Bot", "Level", "duel", "DuelResult", "Choices",
    "read_match", "write_match", "read_record", "Record", "RECORD_SUFFIXES",
    "read_analysis", "write_analysis", "MatchAnalysis", "Decision", "RollLuck", "PlayerSummary", "RolledPlay",
    "RolledCube",
    "NardyError", "IllegalActionError", "IllegalPlayError", "MalformedPlayError", "AmbiguousPlayError", "RecordError",
    "RecordWarning", "RolloutWarning", "__version__",
]  # fmt: skip
