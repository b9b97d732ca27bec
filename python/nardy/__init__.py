"""A fast backgammon engine: rollouts, analysis and match records."""

from nardy._core import VERSION as __version__  # noqa: N811
from nardy.analysis.evidence import RolledCube, RolledPlay
from nardy.analysis.files import read_analysis, write_analysis
from nardy.analysis.results import Decision, MatchAnalysis, PlayerSummary, RollLuck
from nardy.board.batch import legal_plays_batch, points_batch
from nardy.board.cube import Cube, CubeAction
from nardy.board.position import Play, Position
from nardy.board.rules import Rules
from nardy.board.situation import Situation
from nardy.bots.bot import Bot
from nardy.bots.duel import DuelResult, duel
from nardy.engine import Engine
from nardy.errors import (
    AmbiguousPlayError,
    IllegalActionError,
    IllegalPlayError,
    MalformedPlayError,
    NardyError,
    RecordError,
    RecordWarning,
)
from nardy.games.game import Game
from nardy.games.match import Match
from nardy.games.moves import Action, Move
from nardy.records import position_files as _position_files  # noqa: F401  # gives Situation.load its body
from nardy.records.files import read_match, write_match
from nardy.rollouts.options import RolloutOptions
from nardy.rollouts.results import BatchRow, CubeRollout, PlayRollout, RolloutResult
from nardy.rollouts.saved import SavedRollout, read_rollout
from nardy.search.evaluation import CubeDecision, Evaluation, Probabilities, RankedPlay
from nardy.search.match_equity import MatchEquityTable
from nardy.search.self_play import SelfPlay
from nardy.search.study import ScoreValues, TemperatureMap

__all__ = [
    "Action", "AmbiguousPlayError", "BatchRow", "Bot", "Cube", "CubeAction", "CubeDecision", "CubeRollout", "Decision",
    "DuelResult", "Engine", "Evaluation", "Game", "IllegalActionError", "IllegalPlayError", "MalformedPlayError",
    "Match", "MatchAnalysis", "MatchEquityTable", "Move", "NardyError", "Play", "PlayRollout", "PlayerSummary",
    "Position", "Probabilities", "RankedPlay", "RecordError", "RecordWarning", "RollLuck", "RolledCube", "RolledPlay",
    "RolloutOptions", "RolloutResult", "Rules", "SavedRollout", "ScoreValues", "SelfPlay", "Situation",
    "TemperatureMap", "__version__", "duel", "legal_plays_batch", "points_batch", "read_analysis", "read_match",
    "read_rollout", "write_analysis", "write_match",
]  # fmt: skip
