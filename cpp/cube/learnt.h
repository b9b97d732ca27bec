#pragma once

#include <array>

#include "cube/formula.h"
#include "eval/bearoff.h"
#include "network/cube_weights.h"

// What the cube network is told, and what its outputs mean. The trainer and the engine both use this.
namespace nardy {

/// How much each output counts: an output times its scale is a shift of a chance or of an equity.
using CubeScales = std::array<float, kCubeOutputs>;

/// Which output shifts the equity with this owner of the cube.
constexpr int output_for(Owner owner) { return Outputs::kChances + static_cast<int>(owner); }

/// The question for the cube network about one position at one value of the cube.
struct CubeQuestion {
    CubeInputs inputs;
    CubeScales scales;
};

/// Whether the cube network has anything to add at this level. For money with no limit in sight, the other networks
/// have learnt the cube. A small ending is solved. In a race with a dead cube, the score hardly changes the play.
inline bool needs_cube_network(const Position& position, const Stakes& stakes, int level) {
    if (stakes.is_unlimited(level) || position.is_over() || is_small_ending(position)) return false;
    return !stakes.is_dead({0, level, Owner::Centre}) || !(stakes.is_money() || position.is_race());
}

/// `gains` are the formula's at this level, and `player` is on roll.
CubeQuestion cube_question(const Position& position, const Probabilities& chances, const CubeFormula& formula,
                           const ByOwner& gains, const Stakes& stakes, int player, int level);

}  // namespace nardy
