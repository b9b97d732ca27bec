"""The schemas of the answers. They only describe: checking each answer against them would cost more than making it."""

from dataclasses import fields
from functools import cache, reduce
from operator import or_
from types import GenericAlias, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, Field, create_model

from nardy import (
    CubeDecision,
    CubeRollout,
    Evaluation,
    MatchAnalysis,
    Play,
    PlayRollout,
    Probabilities,
    RankedPlay,
    RolloutResult,
    Situation,
    TrialOptions,
)
from nardy.server.jobs import State
from nardy.server.limits import Limits
from nardy.server.requests import RuleSet

# Fixed lists, as tools for OpenAPI make less of tuples.
_TWO = Field(min_length=2, max_length=2)
Pair = Annotated[list[int], _TWO]
Side = Annotated[list[int], Field(min_length=25, max_length=25, description="Its own points 1 to 24, then its bar.")]
Board = Annotated[list[Side], _TWO]
DieStep = Annotated[
    list[int], Field(min_length=3, max_length=3, description="Source, target and die. The bar is 25, and off is 0.")
]
_Xgid = Annotated[str, Field(description="An XGID.")]
_Notation = Annotated[str, Field(description="Such as bar/22 13/7*(2).")]


def _as_json(kind: Any, number: Any) -> Any:
    """The type of what `documents.plain` makes of a value of this type."""
    plain_kinds = {float: number, Play: _Notation, Situation: _Xgid}
    if kind in plain_kinds:
        return plain_kinds[kind]
    if kind is Probabilities and number is not float:
        return _model(kind, number, name="PartialProbabilities")
    if hasattr(kind, "__dataclass_fields__"):
        return _model(kind, number)
    parts = tuple(_as_json(part, number) for part in get_args(kind))
    if get_origin(kind) in (Union, UnionType):
        return reduce(or_, parts)
    if get_origin(kind) is tuple:
        listed: Any = GenericAlias(list, parts[:1])
        return listed if ... in parts else Annotated[listed, _TWO]
    if get_origin(kind) is dict:
        return GenericAlias(dict, (str, parts[1]))
    return kind


@cache
def _model(result: Any, number: Any, base: type[BaseModel] = BaseModel, name: str = "") -> Any:
    """`number` is `float`, or also None where a value may be unknown."""
    kinds = get_type_hints(result)
    members: Any = {each.name: (_as_json(kinds[each.name], number), ...) for each in fields(result) if each.compare}
    return create_model(name or result.__name__, __base__=base, **members)


class Refusal(BaseModel):
    detail: str = Field(description="The cause for people, in the language that Accept-Language asks for.")
    reason: str = Field(description="The cause for programs, such as not_rolled.")
    fields: dict[str, Any] = Field(description="The details of the cause by name, such as the `point` that is closed.")


def refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Refusal} for status in statuses}


class _About(BaseModel):
    xgid: _Xgid


class _AboutRoll(_About):
    dice: Pair


class _Outcome(BaseModel):
    steps: list[Pair] = Field(description="Source and target for each die, in a legal order.")
    result_xgid: _Xgid
    result_board: Board = Field(description="With the opponent on roll, and so first.")
    points: int = Field(description="What it wins, cube included, if it ends the game. Otherwise 0.")


class LegalPlay(_Outcome):
    play: _Notation
    result: str = Field(description="The GNU Position ID.")


class Steps(_AboutRoll):
    board: Board = Field(description="After the steps that were made, with the mover still first.")
    made: list[DieStep]
    next_steps: list[DieStep] = Field(description="None once the play is whole.")


class SeatedCube(BaseModel):
    value: int
    holder: int | None = Field(description="None in the centre.")
    offered: bool = Field(description="Whether the player on roll has doubled it, and awaits the answer.")


class Seated(_About):
    board: Board
    borne_off: Pair
    pips: Pair
    score: Pair
    crawford: bool
    cube: SeatedCube
    on_roll: int = Field(description="Whose turn it is, who may be waiting for an answer.")
    dice: Pair | None


class Described(Seated):
    gnubg_id: str
    match_length: int
    rules: RuleSet  # type: ignore[valid-type]
    may_double: bool


class _Warned(BaseModel):
    warnings: list[str]


_OPTION_FIELDS: dict[str, Any] = {name: (kind, ...) for name, kind in get_type_hints(TrialOptions).items()}
_Options: Any = create_model("RolloutOptions", **_OPTION_FIELDS)


class _AboutRollout(_About):
    options: _Options


class _AboutRolledPlays(_AboutRollout, _AboutRoll):
    pass


def _with_plays(name: str, play: Any, base: type[BaseModel] = _AboutRoll) -> Any:
    return create_model(name, __base__=base, plays=(list[play], ...))


_Unsure = float | None
Plays = _with_plays("Plays", LegalPlay)
_RolledPlay = _model(PlayRollout, _Unsure, _Outcome)


class _AboutEntry(_AboutRoll):
    moves: str = Field(description="The turns that lead to it.")
    score: str
    provenance: dict[str, Any] = Field(description="How its rollouts were made.")


_BookEntry = _with_plays("BookEntry", _RolledPlay, _AboutEntry)
_AboutHint: Any = create_model(
    "AboutHint",
    __base__=_AboutRoll,
    book=(_BookEntry | None, Field(None, description="The opening book's entry, if it has one.")),
)
Hint = _with_plays("Hint", _model(RankedPlay, float, _Outcome, "HintedPlay"), _AboutHint)
Cube = _model(CubeDecision, float, _About, "CubeAnswer")
Evaluated = _model(Evaluation, float, _About)
Analysis = _model(MatchAnalysis, _Unsure, _Warned)
_AnyRollout: Any = (
    _model(CubeRollout, _Unsure, _AboutRollout)
    | _model(RolloutResult, _Unsure, _AboutRollout)
    | _with_plays("PlayRollouts", _RolledPlay, _AboutRolledPlays)
)


class Job(BaseModel):
    job: str
    state: State
    result: _AnyRollout | None = Field(description="So far. It is brought up to date once a second.")
    error: str | None


class Health(BaseModel):
    status: Literal["ok"]
    version: str
    network: str
    needs_token: bool
    limits: Limits


class Ready(BaseModel):
    status: Literal["ready"]
