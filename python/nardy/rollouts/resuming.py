"""Whether a checkpoint is the rollout that is asked for, and whether today's engine can add to it."""

from dataclasses import asdict, replace
from typing import Any

from nardy import _core
from nardy.board.situation import Situation
from nardy.rollouts.checkpoint import Checkpoint, table_id
from nardy.rollouts.job import Kind
from nardy.rollouts.options import Plan, Settings
from nardy.rollouts.state import State
from nardy.search.searcher import Searcher

OTHER_PLAY = "other_play"
"""The reason of the error for a checkpoint that cannot take more trials."""


def resumed(stored: Checkpoint, searcher: Searcher, situation: Situation, kind: Kind, plan: Plan) -> State:
    """Raises NardyError, naming the difference, if the checkpoint is another rollout's.

    Unless a network was chosen, the rollout goes on with the shipped one that began it.
    """
    job, origin = stored.state.job, stored.origin
    theirs = _identity(job.situation, job.settings, job.seed, stored.table_id or table_id(None))
    ours = _identity(situation, plan.settings, job.seed if plan.seed is None else plan.seed, table_id(searcher.table))
    for name, value in ours.items():
        if theirs[name] != value:
            raise stored.refusal(f"was made with another {name} ({theirs[name]}, not {value})")
    # A position with dice is rolled out from its best play, which is the same work as comparing that play alone.
    is_of_best_play = stored.state.top == len(job.plays) == 1
    if kind != job.kind and not is_of_best_play:
        raise stored.refusal(f"was made with another set of candidates (for the {job.kind}, not the {kind})")
    if searcher.network not in (None, origin.network_name) and searcher.network_id != origin.network_id:
        raise stored.refusal(f"was made with another network ({origin.network_id}, not {searcher.network_id})")
    searcher = replace(searcher, network=searcher.network or _shipped_name(origin.network_id))
    return replace(stored.state, job=replace(job, searcher=searcher, kind=kind))


def _identity(situation: Situation, settings: Settings, seed: int, table: str) -> dict[str, Any]:
    rules = asdict(situation.rules)
    return {
        "position": situation.xgid,
        "opening rule": rules.pop("opening"),
        **rules,
        "match equity table": table if situation.match_length else None,
        **asdict(settings),
        "seed": seed,
    }


def _shipped_name(network_id: str) -> str | None:
    return next((name for name, checksum in _core.NETWORKS.items() if f"{checksum:08x}" == network_id), None)


def why_no_more_trials(stored: Checkpoint, searcher: Searcher) -> str | None:
    """Says why `searcher`, which `resumed` has accepted, cannot add trials, and what to do. None if it can."""
    origin = stored.origin
    is_own_network = isinstance(searcher.network, bytes)
    is_retired = origin.network_name and not _shipped_name(origin.network_id) and not is_own_network
    if origin.play_version != _core.PLAY_VERSION or is_retired:
        return (
            "was begun by a release of nardy that plays differently, and trials of different play are never mixed. "
            "Its result still stands. For more trials, roll the position out again with a new checkpoint"
        )
    if searcher.network is None:
        return f"was made with another network ({origin.network_id}). For more trials, give that network's file"
    return None
