#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <variant>
#include <vector>

#include "games/player.h"

namespace nardy {

/// Gives one score for each result of a play; the highest of a roll is played. It is called on the duel's own thread,
/// with the choices of many games at once.
using Scorer = std::function<std::vector<double>(std::span<const Board> results)>;

struct DuelRequest {
    std::array<std::variant<Bot, Scorer>, 2> duellists;
    /// Values each roll's luck.
    const Model* measurer;
    GameRules rules;
    /// 0 for money.
    int match_length = 0;
    bool cubeful = false;
    std::uint64_t seed = 0;
    int threads = 1;
};

/// Of the first duellist's mean result in each pair.
struct DuelSums {
    double sum = 0;
    double squares = 0;
};

/// Plays pairs of money games or matches. The two of a pair have the same dice, with the seats exchanged.
/// `progress` counts games or matches. Throws Error if a Scorer would have to handle the cube.
DuelSums duel(const DuelRequest& request, std::size_t pairs, const Progress& progress);

}  // namespace nardy
