#pragma once

#include <array>
#include <optional>

#include "eval/probabilities.h"

namespace nardy {

/// Equities for money with no limit on the cube, per unit of it, if the mover does not double this turn.
struct MoneyEquities {
    /// With the cube centred, the mover's and the opponent's.
    std::array<float, 3> by_owner;
    /// Centred, under the Jacoby rule.
    float jacoby;
};

/// All that static evaluation knows of a position.
struct Assessment {
    Probabilities chances;
    /// From the exact database, or from a network that has learnt them.
    std::optional<MoneyEquities> money;
};

}  // namespace nardy
