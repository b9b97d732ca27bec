#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "board/dice.h"
#include "board/position.h"

// The inputs, outputs, sizes and fixed-point scales of the networks; docs/engine.md explains them.
namespace nardy {

/// The first four checkers on a place have a row each; all further ones share the fifth.
constexpr int kLevels = 5;
constexpr int kCheckerRows = 2 * kPlaces * kLevels;
constexpr int kFeatures = 24;
constexpr int kPrunerContexts = 2 * kDistinctRolls;

// Fractional bits.
constexpr int kFeatureBits = 15;
constexpr int kAccumulatorBits = 11;
constexpr int kActivationBits = 10;
constexpr int kDenseBits = 12;
constexpr int kPrunerOutputBits = 9;

constexpr int kScoreUnit = 1 << (kActivationBits + kPrunerOutputBits);
constexpr int kMostFactor = (2 << kAccumulatorBits) - 1;
constexpr int kMostProduct = 4 << kActivationBits;
constexpr int kMostHidden = (8 << kActivationBits) - 1;
/// A chained network's units have scales of their own, and use the whole word.
constexpr int kMostUnit = 32767;
/// Its weights between layers are bytes, in runs of this many, and a unit is rounded to a factor to multiply them.
constexpr int kBytesInRun = 8;
constexpr int kMostByteFactor = 127;

/// Each is 0..1, with kFeatureBits fractional bits.
using Features = std::array<std::int16_t, kFeatures>;

constexpr std::size_t kBatch = 128;

/// The row of the `nth` checker (from 1) on a place. Side 0 is on roll.
constexpr int checker_row(int side, int place, int nth) {
    return (side * kPlaces + place) * kLevels + std::min(nth, kLevels) - 1;
}

constexpr int pruner_context(const Position& position, Roll roll) {
    return (position.is_race() ? kDistinctRolls : 0) + roll.index();
}

/// Which of the Outputs a network has learnt, and how.
enum class Learnt : std::int32_t {
    Chances,     ///< only the first five chances
    Cube,        ///< all; the cube's add to the cubeless equity
    ScaledCube,  ///< all; the cube's are in units of 4 P(win) P(loss), and Jacoby's adds to an equity without gammons
};

/// What a network says of a position.
struct Outputs {
    static constexpr int kChances = 5;
    static constexpr int kPadded = 16;
    static constexpr int kWinOnBar = 5;
    static constexpr int kLoseOnBar = 6;

    /// P(win), P(gammon | win), P(backgammon | gammon), the last two for a loss, P(backgammon | gammon) for a win and
    /// a loss where only the bar counts, and padding.
    std::array<float, 8> chances;
    /// What the money cube adds if the mover does not double now: centred, the mover's, the opponent's, and centred
    /// under the Jacoby rule.
    std::array<float, 4> cube;
};

enum class Wiring : std::int32_t {
    Plain,     ///< gated: the first layer's halves are multiplied, and each later layer reads the one before
    Residual,  ///< the same, but each square layer adds to the sums before it
    Chained,   ///< each layer reads the inputs and all the layers before it, and the outputs read every layer
};

/// The sizes of one network, as its file states them.
struct Shape {
    /// The first layer is made in blocks of this many, and hidden units in blocks of kHiddenBlock or kChainBlock.
    static constexpr int kBlock = 128;
    static constexpr int kHiddenBlock = 32;
    static constexpr int kChainBlock = 64;
    static constexpr int kMostSums = 4096;
    static constexpr int kMostProducts = kMostSums / 2;
    static constexpr int kMostHiddenUnits = 512;
    static constexpr int kMostDepth = 16;
    static constexpr int kMostHeads = 6;

    std::int32_t products;  ///< 0 if chained
    std::int32_t featured;  ///< how many of the first layer's sums the features reach
    std::int32_t hidden;
    std::int32_t depth;  ///< layers from `hidden` units to as many; if chained, all its layers
    Wiring wiring;
    std::int32_t heads;  ///< copies of all but the first layer: 1, 2 or 6; if chained, 1
    Learnt learnt;

    [[nodiscard]] constexpr bool is_residual() const { return wiring == Wiring::Residual; }
    [[nodiscard]] constexpr bool is_chained() const { return wiring == Wiring::Chained; }
    /// The width of the first layer.
    [[nodiscard]] constexpr int sums() const { return is_chained() ? depth * hidden : 2 * products; }

    /// Races have the last head. With six, contact is split by who has a checker back, and by the mover's bar.
    [[nodiscard]] constexpr int head_of(const Position& position) const {
        if (position.is_race()) return heads - 1;
        if (heads < kMostHeads) return 0;
        constexpr Bitboard kBack = kEnemyHome | bit(kBar);
        const int ours = (position.mover.occupied & kBack) != 0 ? 1 : 0;
        const int theirs = (position.opponent.occupied & kBack) != 0 ? 2 : 0;
        return ours + theirs + (theirs != 0 && position.mover.count[kBar] > 0 ? 1 : 0);
    }
};

constexpr Shape kFirstShape{256, 256, 32, 1, Wiring::Plain, 2, Learnt::Chances};

/// A pruner has this many sums, as in version 1, or half as many.
constexpr int kWidePruner = 128;

}  // namespace nardy
