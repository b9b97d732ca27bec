#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "eval/evaluator.h"

namespace nardy {

struct SelfPlaySettings {
    bool all_rolls;     ///< label with the mean over 21 rolls, not just the roll that came
    float trace_decay;  ///< the lambda of TD(lambda)
    float exploration;  ///< the share of plays that are not the best
};

/// Checkers on each place, for the mover and then the opponent.
using PackedPosition = std::array<std::array<std::uint8_t, kPlaces>, 2>;

/// The results of two plays of one roll, with what the main network should say of each.
struct ValueSample {
    std::array<PackedPosition, 2> positions;
    std::array<Probabilities, 2> targets;
};

constexpr int kRankedPlays = 12;

/// Plays of one roll, best first, for the pruner to learn from.
struct RankingSample {
    std::array<Play, kRankedPlays> plays;  ///< padded with empty plays
    std::array<float, kRankedPlays> losses;
    PackedPosition position;
    std::int32_t context;
};

struct Samples {
    std::vector<ValueSample> values;
    std::vector<RankingSample> rankings;
};

/// Plays whole games until there are at least `count` value samples.
Samples self_play(const Model& model, const SelfPlaySettings& settings, std::uint64_t seed, std::size_t count);

PackedPosition pack(const Position& position);
/// Throws Error for a position that cannot exist.
Position unpack(const PackedPosition& packed);

}  // namespace nardy
