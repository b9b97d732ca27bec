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

/// The first duellist's points a game or, in matches, +1 for each win and -1 for each loss.
struct DuelResult {
    double mean = 0;
    double standard_error = 0;
    /// The ends of its 95% interval.
    double low = 0;
    double high = 0;
};

/// Plays one or more pairs of money games or matches. The two of a pair have the same dice, with the seats exchanged.
/// `progress` counts games or matches. Throws Error if a Scorer would have to handle the cube.
DuelResult duel(const DuelRequest& request, std::size_t pairs, const Progress& progress);

}  // namespace nardy
