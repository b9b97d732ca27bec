"""A fast backgammon engine: rollouts, analysis and match records."""

from nardy._core import VERSION as __version__  # noqa: N811
from nardy.analysis.results import Decision, MatchAnalysis, PlayerSummary, RollLuck
from nardy.cube import Cube, CubeAction
from nardy.engine import Engine
from nardy.errors import IllegalActionError, NardyError, RecordError, RecordWarning
from nardy.evaluation import CubeDecision, Evaluation, Probabilities, RankedPlay
from nardy.formats.records import read_match, write_match
from nardy.game import Game
from nardy.match import Match
from nardy.match_equity import MatchEquityTable
from nardy.moves import Action, Move
from nardy.position import Play, Position
from nardy.rollouts.options import RolloutOptions
from nardy.rollouts.results import BatchRow, CubeRollout, PlayRollout, RolloutResult
from nardy.rules import Rules
from nardy.situation import Situation

__all__ = [
    "Action", "BatchRow", "Cube", "CubeAction", "CubeDecision", "CubeRollout", "Decision", "Engine", "Evaluation",
    "Game", "IllegalActionError", "Match", "MatchAnalysis", "MatchEquityTable", "Move", "NardyError", "Play",
    "PlayRollout", "PlayerSummary", "Position", "Probabilities", "RankedPlay", "RecordError", "RecordWarning",
    "RollLuck", "RolloutOptions", "RolloutResult", "Rules", "Situation", "__version__", "read_match", "write_match",
]  # fmt: skip
