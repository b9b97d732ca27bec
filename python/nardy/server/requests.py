"""The bodies of requests. None of them can name a file or an address."""

from dataclasses import fields, replace
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, create_model

from nardy import (
    MOST_CANDIDATES,
    MOST_PLIES,
    Cube,
    NardyError,
    Position,
    Rules,
    Situation,
    StartPosition,
    TrialOptions,
    rollout_options,
)

Plies = Annotated[StrictInt, Field(ge=0, le=MOST_PLIES)]
RolloutLevel = Literal["quick-rollout", "deep-rollout"]
Player = Annotated[StrictInt, Field(ge=0, le=1)]
Count = Annotated[StrictInt, Field(ge=0)]
Text = Annotated[str, Field(max_length=200)]
Side = Annotated[list[Annotated[StrictInt, Field(ge=0, le=15)]], Field(min_length=25, max_length=25)]
Step = Annotated[
    list[Annotated[StrictInt, Field(ge=0, le=25)]],
    Field(
        min_length=2, max_length=3, description="Source, target and optionally the die. The bar is 25, and off is 0."
    ),
]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


_RULE_FIELDS: dict[str, Any] = {rule.name: (rule.type, rule.default) for rule in fields(Rules)}
RuleSet = create_model("Rules", __config__=ConfigDict(extra="forbid", strict=True), **_RULE_FIELDS)


class WithRules(Body):
    rules: Literal["standard", "russian"] | RuleSet | None = Field(  # type: ignore[valid-type]
        None, description="By default the server's, which are the standard ones unless it was started with others."
    )
    start_position: StartPosition | None = Field(
        None, description="It takes the place of the rules' `start`. Rules that are given by name have the server's."
    )

    def chosen_rules(self, default: Rules) -> Rules:
        rules = default
        if isinstance(self.rules, str):
            rules = replace(Rules.named(self.rules), start=default.start)
        elif self.rules is not None:
            rules = Rules(**dict(self.rules))
        return replace(rules, start=self.start_position) if self.start_position else rules


class SituationRequest(WithRules):
    """Give `id` or `board`. The dice, cube, score and seat that are given take the place of the id's."""

    id: str | None = Field(
        None,
        description="An XGID, a GNU ID or an OGID, with any text around it.",
        max_length=20_000,
        examples=["XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"],
    )
    board: tuple[Side, Side] | None = Field(
        None, description="The mover's checkers, then the opponent's: each on its own points 1 to 24, then its bar."
    )
    dice: tuple[StrictInt, StrictInt] | Text | None = None
    cube_value: Count | None = None
    cube_owner: Literal["centre", "mover", "opponent"] | None = None
    score: tuple[Count, Count] | None = Field(None, description="The mover's points, and the opponent's.")
    match_length: Count | None = Field(None, description="0 for money.")
    crawford: StrictBool | None = Field(None, description="Whether this is the Crawford game.")
    seat: Player | None = Field(None, description="Where the mover sits: 0 at the top, 1 at the bottom.")

    def situation(self, default_rules: Rules) -> Situation:
        rules = self.chosen_rules(default_rules)
        if self.id is not None and self.board is None:
            found = Situation.parse(self.id, rules)
        elif self.board is not None and self.id is None:
            found = Situation(Position(*self.board), rules=rules)
        else:
            raise NardyError("give either an id or a board")
        changes = self.model_dump(include={"score", "match_length", "crawford", "seat"}, exclude_none=True)
        if self.cube_value is not None or self.cube_owner:
            value = found.cube.value if self.cube_value is None else self.cube_value
            changes["cube"] = Cube(value, self.cube_owner or found.cube.owner)
        return (replace(found, **changes) if changes else found).with_dice(self.dice)


class StepsRequest(SituationRequest):
    made: list[Step] = Field([], max_length=4, description="The steps that have been made so far.")


class BoardRequest(SituationRequest):
    play: Text | None = Field(None, description="A play to draw as arrows.")


class EvaluateRequest(SituationRequest):
    plies: Plies | None = Field(None, description="By default 0.")
    level: RolloutLevel | None = Field(None, description="Short rollouts, in place of plies.")


class CubeRequest(EvaluateRequest):
    plies: Plies | None = Field(None, description="By default 2, or the server's limit if that is lower.")


class HintRequest(CubeRequest):
    top: StrictInt = Field(10, ge=1)
    cubeful: StrictBool = True
    plays: list[Text] | None = Field(
        None, max_length=MOST_CANDIDATES, description="These are searched in full, and listed whatever `top`."
    )


def _trial_fields() -> dict[str, Any]:
    """A request has each of the options that say how trials are played, with its type and its default."""
    strict = {bool: StrictBool, int: StrictInt, int | None: StrictInt | None}
    defaults: dict[str, Any] = {**rollout_options(), "cube_plies": None}
    return {name: (strict[kind], defaults[name]) for name, kind in get_type_hints(TrialOptions).items()}


_TrialRequest: Any = create_model("TrialRequest", __base__=SituationRequest, **_trial_fields())


class GoalRequest(Body):
    """When a rollout stops. With none of these, it stops at 1,296 trials."""

    trials: StrictInt | None = Field(None, ge=1)
    seconds: float | None = Field(None, gt=0)
    target_error: float | None = Field(None, gt=0)


class RolloutRequest(_TrialRequest, GoalRequest):  # type: ignore[misc]
    cube: StrictBool = Field(False, description="Roll out the cube action. Otherwise, with dice, plays are compared.")
    top: StrictInt = Field(5, ge=1, le=MOST_CANDIDATES)
    plays: list[Text] | None = Field(None, min_length=1, max_length=MOST_CANDIDATES)
    drop_beaten: StrictBool = True
