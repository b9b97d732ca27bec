"""What `POST /v1/game` takes and gives. Players are 0 and 1, and every pair is in their order."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import BaseModel, Field, StrictBool, StrictInt

from nardy import Action, Ending, Level, MatchDocument
from nardy.server.requests import Body, Count, Player, Step, Text, WithRules
from nardy.server.responses import Board, DieStep, Pair, Seated

Dice = Annotated[tuple[StrictInt, StrictInt] | None, Field(description="Only in a match with supplied dice.")]
Size = Annotated[StrictInt, Field(ge=1, le=3, description="A single game, a gammon or a backgammon.")]


class InMatch(Body):
    secret: Text | None = Field(None, description="The site's own secret for verifiable dice.")
    ticket: Text | None = Field(None, description="It stands for a secret that the server made when the match began.")
    with_moves: StrictBool = Field(False, description="Whether the answer lists the `moves` of the present game.")


class Start(WithRules, InMatch):
    """Begins a match or, with a document, its next game."""

    action: Literal["start"]
    document: dict[str, Any] | None = None
    length: Count = Field(0, description="0 for a money session.")
    players: tuple[Text, Text] = ("Player 1", "Player 2")
    position: Text | None = Field(None, description="An id to begin from, with its cube, score and length of match.")
    dice: Literal["random", "verifiable", "supplied"] | None = Field(
        None, description="Where the dice come from. By default they are random or, with a `secret`, verifiable."
    )


class Act(InMatch):
    action: str
    document: dict[str, Any] = Field(description="As the last answer gave it, or any match in nardy's JSON.")
    player: Player | None = Field(None, description="Who acts. If it is given, it must be that player's turn.")


class Plain(Act):
    """`show` changes nothing. `undo` takes back the last step, or else the last action."""

    action: Literal["show", "double", "take", "pass", "beaver", "accept", "decline", "undo", "reveal"]


class Roll(Act):
    """The opening throw is player 0's die, and then player 1's."""

    action: Literal["roll"]
    dice: Dice = None


class MakeStep(Act):
    action: Literal["step"]
    step: Step


class MakePlay(Act):
    """Ends the turn."""

    action: Literal["play"]
    play: Text | Annotated[list[Step], Field(max_length=4)] | None = Field(
        None, description="The whole play, in notation or as steps. By default, the steps that were made."
    )


class Resign(Act):
    """An offer, which either player may make at any time."""

    action: Literal["resign"]
    size: Size = 1


class Forfeit(Act):
    """Ends the match at once, with `player` as its loser. Any game in play is resigned at `size`."""

    action: Literal["forfeit"]
    player: Player
    size: Size = 1


class AddSeed(Act):
    """Verifiable dice need one from each player before the first roll."""

    action: Literal["seed"]
    player: Player
    seed: Text


class LetBot(Act):
    """A bot takes the next action, whoever's turn it is. A roll and its play are two actions."""

    action: Literal["bot"]
    level: Level = Level.WORLD_CLASS
    resign: StrictBool = Field(True, description="Whether it may offer to resign a game whose result is certain.")
    dice: Dice = None


GameRequest = Annotated[
    Start | Plain | Roll | MakeStep | MakePlay | Resign | Forfeit | AddSeed | LetBot, Field(discriminator="action")
]


class Offer(BaseModel):
    player: int
    size: int


class MatchInPlay(MatchDocument):
    """A match file in nardy's JSON. It has `steps` while a play is not finished."""

    steps: NotRequired[list[DieStep]]


class LastMove(BaseModel):
    player: int
    action: Action
    dice: Pair | None
    play: str | None
    steps: list[Pair]


class ListedMove(LastMove):
    xgid: str = Field(description="The situation in which it was made.")


class Proof(BaseModel):
    commitment: str
    seeds: list[str | None]
    secret: str | None = Field(description="None until the match has ended.")


class GameResult(BaseModel):
    winner: int
    points: int
    ending: Ending


class GameView(Seated):
    document: MatchInPlay
    xgid: str = Field(description="Before any steps of this turn: what to ask a hint for, with the document's rules.")
    board: Board = Field(description="After the steps that were made.")
    player: int | None = Field(description="Who must act. None before the opening throw and after the game.")
    opening_throw: Pair | None = Field(description="Each player's die, in the answer to the action that threw them.")
    legal_actions: list[Action | Literal["start", "step", "undo", "seed", "reveal"]] = Field(
        description="`play` ends the turn. A forfeit, which is possible until the match is over, is not listed."
    )
    made: list[DieStep]
    next_steps: list[DieStep]
    resignation_offer: Offer | None
    last_move: LastMove | None = Field(description="Of this game, apart from a roll.")
    result: GameResult | None
    match_winner: int | None
    dice_proof: Proof | None = Field(description="For verifiable dice.")
    ticket: str | None = Field(None, description="Only in the answer that starts a match with the server's secret.")
    moves: list[ListedMove] | None = Field(None, description="Only if `with_moves` asks for them.")
