"""The two networks in floating point, and their losses."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nardy.training import export
from nardy.training.export import CHECKER_ROWS, FEATURES, HIDDEN, OUTPUTS, PRUNER_CONTEXTS, PRUNER_WIDTH, WIDTH

# Differences between the plays of one roll decide games, so they get a loss of their own.
DIFFERENCE_WEIGHT, DIFFERENCE_KNEE = 3.0, 0.03
# The engine skips products that are zero.
SPARSITY_WEIGHT = 2e-4
# What the pruner pays, in equity, for each play within KEEP_MARGIN of its favourite.
KEEP_COST, KEEP_MARGIN = 0.002, 2.5

_ACCUMULATOR_LIMIT = 0.99 * 2**15 / export.ACCUMULATOR_SCALE
_DENSE_LIMIT = 0.99 * 2**15 / export.DENSE_SCALE
_SUM_LIMIT = 0.98 * 2**31 / (export.DENSE_SCALE * export.ACTIVATION_SCALE)


def _random(rows: int, columns: int, spread: float) -> nn.Parameter:
    return nn.Parameter(torch.randn(rows, columns) * spread)


def _product(first: Tensor, second: Tensor) -> Tensor:
    return functional.hardtanh(first, 0, export.MOST_FACTOR) * functional.hardtanh(second, 0, export.MOST_FACTOR)


def _shrinkage(bounds: Tensor, limit: float) -> Tensor:
    return (limit / bounds).clamp(max=1)


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.second = nn.Linear(WIDTH // 2, HIDDEN)
        self.third = nn.Linear(HIDDEN, HIDDEN)
        self.output = nn.Linear(HIDDEN, OUTPUTS)
        nn.init.constant_(self.second.bias, 0.2)
        nn.init.constant_(self.third.bias, 0.2)

    def forward(self, products: Tensor) -> Tensor:
        hidden = self.second(products).float()
        with torch.autocast("cpu", enabled=False):
            hidden = self.third(functional.hardtanh(hidden, 0, export.MOST_HIDDEN))
            logits: Tensor = self.output(functional.hardtanh(hidden, 0, export.MOST_HIDDEN))
        return logits

    def keep_in_range(self) -> None:
        most_inputs = (export.MOST_FACTOR**2, export.MOST_HIDDEN, export.MOST_HIDDEN)
        for layer, most in zip((self.second, self.third, self.output), most_inputs, strict=True):
            layer.weight.clamp_(-_DENSE_LIMIT, _DENSE_LIMIT)
            factor = _shrinkage(most * layer.weight.abs().sum(1) + layer.bias.abs(), _SUM_LIMIT)
            layer.weight.mul_(factor[:, None])
            layer.bias.mul_(factor)


class MainNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.checkers = _random(CHECKER_ROWS, WIDTH, 0.05)
        self.features = _random(FEATURES, WIDTH // 2, 0.1)
        self.bias = nn.Parameter(torch.full((WIDTH,), 0.1))
        self.contact, self.race = Head(), Head()

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of the conditional chances, and the first layer's products."""
        half = WIDTH // 2
        first = torch.addmm(self.bias[:half], inputs, torch.cat([self.checkers[:, :half], self.features]))
        second = torch.addmm(self.bias[half:], inputs[:, :CHECKER_ROWS], self.checkers[:, half:])
        products = _product(first, second)
        # Feature 9 is the mover's pips to break contact.
        is_race = inputs[:, CHECKER_ROWS + 9, None] == 0
        return torch.where(is_race, self.race(products), self.contact(products)), products

    def loss(self, inputs: Tensor, targets: Tensor) -> Tensor:
        """Rows come in pairs: two plays of one roll."""
        logits, products = self(inputs)
        possible = _possible_outcomes(inputs)
        win, gammon, _, lose_gammon, _ = targets.unbind(1)
        given = torch.stack([torch.ones_like(win), win, gammon, 1 - win, lose_gammon], 1)
        # Cross-entropy over the six endings, less its least possible value.
        entropy = torch.xlogy(given, given) - torch.xlogy(targets, targets)
        entropy -= torch.xlogy(rest := (given - targets).clamp(min=0), rest)
        divergence = ((given * functional.softplus(logits) - targets * logits - entropy) * possible).sum(1).mean()

        errors = (_equity(_cumulative(logits.sigmoid() * possible)) - _equity(targets)).view(-1, 2)
        difference = 2 * functional.huber_loss(errors[:, 0], errors[:, 1], delta=DIFFERENCE_KNEE)
        total: Tensor = divergence + DIFFERENCE_WEIGHT * difference + SPARSITY_WEIGHT * products.mean()
        return total

    def keep_in_range(self) -> None:
        arrays = (parameter.detach().numpy() for parameter in (self.checkers, self.bias, self.features))
        factor = _shrinkage(torch.from_numpy(export.accumulator_bounds(*arrays)), _ACCUMULATOR_LIMIT)
        for parameter in (self.checkers, self.bias, self.features):
            parameter.mul_(factor[: parameter.shape[-1]]).clamp_(-_ACCUMULATOR_LIMIT, _ACCUMULATOR_LIMIT)
        self.contact.keep_in_range()
        self.race.keep_in_range()


def _possible_outcomes(inputs: Tensor) -> Tensor:
    """The engine zeroes the chance of a gammon against a side that has borne a checker off."""
    ours, theirs = (1 - inputs[:, row] for row in (0, CHECKER_ROWS // 2))
    return torch.stack([torch.ones_like(ours), theirs, theirs, ours, ours], 1)


def _cumulative(conditionals: Tensor) -> Tensor:
    win, gammon, backgammon, lose_gammon, lose_backgammon = conditionals.unbind(1)
    gammon, lose_gammon = win * gammon, (1 - win) * lose_gammon
    return torch.stack([win, gammon, gammon * backgammon, lose_gammon, lose_gammon * lose_backgammon], 1)


def _equity(chances: Tensor) -> Tensor:
    return (chances * torch.tensor([2.0, 1, 1, -1, -1])).sum(1) - 1


class Pruner(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.position = _random(CHECKER_ROWS, PRUNER_WIDTH, 0.05)
        self.context = nn.Parameter(torch.full((PRUNER_CONTEXTS, PRUNER_WIDTH), 0.4))
        self.change = _random(CHECKER_ROWS, PRUNER_WIDTH, 0.05)
        self.output = nn.Parameter(torch.randn(PRUNER_WIDTH // 2) * 2)

    def forward(self, positions: Tensor, contexts: Tensor, changes: Tensor) -> Tensor:
        moved = changes @ self.change
        sums = moved + (positions @ self.position + self.context[contexts]).to(moved.dtype)[:, None]
        return (_product(*sums.chunk(2, dim=-1)) * self.output).sum(-1)

    def loss(self, positions: Tensor, contexts: Tensor, changes: Tensor, losses: Tensor) -> Tensor:
        """Plays come best first, with their loss of equity; padding has a loss of -1."""
        padding = losses < 0
        scores = self(positions, contexts, changes).masked_fill(padding, -1e4)
        # Missing all of the best n plays costs the gap down to the next one.
        gaps = losses.clamp(max=0.3).diff(dim=1).clamp(min=0)
        regret = -(gaps * (scores.softmax(1).cumsum(1)[:, :-1] + 1e-12).log()).sum(1)
        kept = torch.sigmoid(1.5 * (scores - scores.amax(1, keepdim=True) + KEEP_MARGIN)).sum(1)
        total: Tensor = (regret + KEEP_COST * kept).mean()
        return total

    def keep_in_range(self) -> None:
        bounds = torch.from_numpy(export.accumulator_bounds(self.position.detach().numpy()))
        self.position.mul_(_shrinkage(bounds, _ACCUMULATOR_LIMIT))
        self.context.clamp_(-_ACCUMULATOR_LIMIT, _ACCUMULATOR_LIMIT)
        self.change.clamp_(-_ACCUMULATOR_LIMIT / 2, _ACCUMULATOR_LIMIT / 2)
        self.output.clamp_(-15.9, 15.9)


class Networks(nn.Module):
    """Everything that goes into a network file."""

    def __init__(self) -> None:
        super().__init__()
        self.main, self.pruner = MainNetwork(), Pruner()

    @torch.no_grad()
    def keep_in_range(self) -> None:
        """Shrinks whatever could overflow the engine's integers."""
        self.main.keep_in_range()
        self.pruner.keep_in_range()

    def arrays(self) -> dict[str, export.Floats]:
        return {name: tensor.numpy().copy() for name, tensor in self.state_dict().items()}
