"""What the networks are fitted to. Labels are as in cpp/training/samples.h."""

import torch
from torch import Tensor
from torch.nn import functional

from nardy._core import CHANCES, CHECKER_ROWS, FIRST_CUBE_OUTPUT, OUTPUTS

# Differences between the plays of one roll decide games, so they get a loss of their own.
EQUITY_WEIGHT = 0.5
EQUITY_KNEE = 0.03
DIFFERENCE_WEIGHT = 3.0
DIFFERENCE_KNEE = 0.02
# What the pruner pays, in equity, for each play within KEEP_MARGIN of its favourite.
KEEP_COST = 0.002
KEEP_MARGIN = 2.5
# The engine's margins were set for scores that are this many times those of the loss.
SCORE_SCALE = 1.25
# An error in a dead cube's equity is also an error in the equity with each owner.
DEAD_CUBE_WEIGHT = 3.0
CUBE_KNEE = 0.04

_ALL_CHANCES = CHANCES + 2


def _possible_outcomes(inputs: Tensor) -> Tensor:
    """The engine zeroes the chance of a gammon against a side that has borne a checker off."""
    ours, theirs = (1 - inputs[:, row].float() for row in (0, CHECKER_ROWS // 2))
    return torch.stack([torch.ones_like(ours), theirs, theirs, ours, ours, theirs, ours], 1)


def _divergence(logits: Tensor, labels: Tensor, possible: Tensor) -> Tensor:
    """Cross-entropy over the endings, less its least possible value."""
    win, gammon, _, lose_gammon = labels[:, :4].unbind(1)
    given = torch.stack([torch.ones_like(win), win, gammon, 1 - win, lose_gammon, gammon, lose_gammon], 1)
    given, targets, possible = (each[:, : logits.shape[1]] for each in (given, labels, possible))
    rest = (given - targets).clamp(min=0)
    entropy = torch.xlogy(given, given) - torch.xlogy(targets, targets) - torch.xlogy(rest, rest)
    return ((given * functional.softplus(logits) - targets * logits - entropy) * possible).sum(1).mean()


def _spread(errors: Tensor, knee: float) -> Tensor:
    return 2 * functional.huber_loss(errors, torch.zeros_like(errors), delta=knee, reduction="none").mean(0)


def value_loss(logits: Tensor, inputs: Tensor, labels: Tensor, cube_weight: float, *, is_scaled: bool) -> Tensor:
    """Rows come in pairs: two plays of one roll. With five logits, only the chances are learnt."""
    possible = _possible_outcomes(inputs)
    win, gammon, backgammon, lose_gammon, lose_backgammon = (
        logits[:, :CHANCES].sigmoid() * possible[:, :CHANCES]
    ).unbind(1)
    equities = (2 * win - 1 + win * gammon * (1 + backgammon) - (1 - win) * lose_gammon * (1 + lose_backgammon))[
        :, None
    ]
    wanted = (2 * labels[:, 0] - 1 + labels[:, 1:3].sum(1) - labels[:, 3:CHANCES].sum(1))[:, None]
    if logits.shape[1] > CHANCES:
        cube = logits[:, FIRST_CUBE_OUTPUT:OUTPUTS]
        jacoby_base = equities
        if is_scaled:
            cube = cube * (4 * win * (1 - win))[:, None]
            jacoby_base = 2 * win[:, None] - 1
        equities = torch.cat([equities, equities + cube[:, :3], jacoby_base + cube[:, 3:]], 1)
        wanted = torch.cat([wanted, labels[:, _ALL_CHANCES:]], 1)
    errors = equities - wanted
    own = _spread(errors, EQUITY_KNEE)
    between = _spread(errors[0::2] - errors[1::2], DIFFERENCE_KNEE)
    cubeless = EQUITY_WEIGHT * own[0] + DIFFERENCE_WEIGHT * between[0]
    return _divergence(logits[:, :_ALL_CHANCES], labels, possible) + cubeless + cube_weight * (own + between)[1:].sum()


def cube_loss(errors: Tensor, prices: Tensor) -> Tensor:
    """`errors` are in the cube network's shifts, and `prices` are as in cpp/training/cube_samples.h."""
    costs = errors * prices
    dead = _spread(costs[:, :CHANCES].sum(1), CUBE_KNEE)
    # A chance that costs nothing at this score is still shown to the user.
    chances = _spread(errors[:, :CHANCES], CUBE_KNEE).sum()
    return DEAD_CUBE_WEIGHT * dead + chances + _spread(costs[:, CHANCES:], CUBE_KNEE).sum()


def ranking_loss(scores: Tensor, losses: Tensor) -> Tensor:
    """Plays come best first, with their loss of equity; padding has a loss of -1."""
    scores = (scores / SCORE_SCALE).masked_fill(losses < 0, -1e4)
    # Missing all of the best n plays costs the gap down to the next one.
    gaps = losses.clamp(max=0.3).diff(dim=1).clamp(min=0)
    regret = -(gaps * (scores.softmax(1).cumsum(1)[:, :-1] + 1e-12).log()).sum(1)
    kept = torch.sigmoid(1.5 * (scores - scores.amax(1, keepdim=True) + KEEP_MARGIN)).sum(1)
    return (regret + KEEP_COST * kept).mean()
