"""A fast backgammon engine: rollouts, analysis and match records."""

from nardy._core import VERSION as __version__  # noqa: N811
from nardy.analysis.results import Decision, MatchAnalysis, PlayerSummary, RollLuck
from nardy.board.cube import Cube, CubeAction
from nardy.board.position import Play, Position
from nardy.board.rules import Rules
from nardy.board.situation import Situation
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
from nardy.records.files import read_match, write_match
from nardy.rollouts.options import RolloutOptions
from nardy.rollouts.results import BatchRow, CubeRollout, PlayRollout, RolloutResult
from nardy.search.evaluation import CubeDecision, Evaluation, Probabilities, RankedPlay
from nardy.search.match_equity import MatchEquityTable

__all__ = [
    "Action", "AmbiguousPlayError", "BatchRow", "Cube", "CubeAction", "CubeDecision", "CubeRollout", "Decision",
    "Engine", "Evaluation", "Game", "IllegalActionError", "IllegalPlayError", "MalformedPlayError", "Match",
    "MatchAnalysis", "MatchEquityTable", "Move", "NardyError", "Play", "PlayRollout", "PlayerSummary", "Position",
    "Probabilities", "RankedPlay", "RecordError", "RecordWarning", "RollLuck", "RolloutOptions", "RolloutResult",
    "Rules", "Situation", "__version__", "read_match", "write_match",
]  # fmt: skip
