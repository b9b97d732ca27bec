#include "cube/endings.h"

#include "cube/cubeful.h"

namespace nardy {
namespace {

/// The inverse of CubefulRace::index_of.
CubeState state_at(int index, int player) {
    if (index == 0) return {player, 0, Owner::Centre};
    return {player, (index - 1) / 2, index % 2 == 1 ? Owner::Mover : Owner::Opponent};
}

}  // namespace

void CubefulRace::won(int player, std::span<float> out) const {
    for (int index = 0; index < size(); ++index) out[index] = stakes_.single_win(state_at(index, player));
}

void CubefulRace::hand_over(int player, std::span<const float> no_double, std::span<float> out) const {
    for (int index = 0; index < size(); ++index) {
        const CubeState cube = state_at(index, player);
        float equity = no_double[index];
        if (stakes_.may_double(cube)) {
            equity = cube_equities(equity, no_double[index_of(cube.doubled())], stakes_, cube).best();
        }
        out[index_of(cube.flipped())] = -equity;
    }
}

}  // namespace nardy
