"""The bodies of requests. None of them can name a file or an address."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt

from nardy import _core
from nardy.board.rules import PRESETS
from nardy.board.situation import Situation, with_dice

Plies = Annotated[StrictInt, Field(ge=0, le=4)]
Text = Annotated[str, Field(max_length=200)]


class SituationRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str = Field(
        description="An XGID, a GNU ID or an OGID, with any text around it.",
        max_length=20_000,
        examples=["XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"],
    )
    dice: tuple[StrictInt, StrictInt] | Text | None = Field(None, description="In place of the id's.")
    rules: Literal["standard", "russian"] = "standard"

    def situation(self) -> Situation:
        return with_dice(Situation.parse(self.id, PRESETS[self.rules]), self.dice)


class BoardRequest(SituationRequest):
    play: Text | None = Field(None, description="A play to draw as arrows.")


class EvaluateRequest(SituationRequest):
    plies: Plies = 0


class CubeRequest(SituationRequest):
    plies: Plies | None = Field(None, description="By default 2, or the server's limit if that is lower.")


class HintRequest(CubeRequest):
    top: StrictInt = Field(10, ge=1)
    cubeful: StrictBool = True


class RolloutRequest(SituationRequest):
    cube: StrictBool = Field(False, description="Roll out the cube action. Otherwise, with dice, plays are compared.")
    top: StrictInt = Field(5, ge=1, le=_core.MOST_CANDIDATES)
    plays: list[Text] | None = Field(None, min_length=1, max_length=_core.MOST_CANDIDATES)
    drop_beaten: StrictBool = True
    trials: StrictInt | None = Field(None, ge=1)
    seconds: float | None = Field(None, gt=0)
    target_error: float | None = Field(None, gt=0)
    seed: StrictInt | None = None
    plies: Plies = 0
    cube_plies: Plies | None = None
    cubeful: StrictBool = True
    variance_reduction: StrictBool = True
    stop_at_database: StrictBool = True
    truncate: StrictInt | None = None
    opening: StrictBool = False
