#include "cube/endings.h"

namespace nardy {
namespace {

/// The inverse of CubefulRace::index_of.
CubeState state_at(int index, int player) {
    if (index == 0) return {player, 0, Owner::Centre};
    return {player, (index - 1) / 2, index % 2 == 1 ? Owner::Mover : Owner::Opponent};
}

}  // namespace

CubefulRace::CubefulRace(const Stakes& stakes, int most_levels) : size_(2 * std::min(stakes.size(), most_levels) + 1) {
    for (int player = 0; player < 2; ++player) {
        for (int index = 0; index < size_; ++index) {
            const CubeState cube = state_at(index, player);
            const bool may_double = stakes.may_double(cube) && cube.level + 1 < most_levels;
            steps_[player][index] = {stakes.single_win(cube), index_of(cube.flipped()),
                                     may_double ? index_of(cube.doubled()) : index};
        }
    }
}

}  // namespace nardy
