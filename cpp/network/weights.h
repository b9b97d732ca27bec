#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "board/dice.h"
#include "board/position.h"

// The shapes and fixed-point scales of the two networks; docs/engine.md explains them.
namespace nardy {

/// The first four checkers on a place have a row each; all further ones share the fifth.
constexpr int kLevels = 5;
constexpr int kCheckerRows = 2 * kPlaces * kLevels;
constexpr int kFeatures = 24;
constexpr int kWidth = 512;
constexpr int kHidden = 32;
constexpr int kOutputs = 5;
constexpr int kPaddedOutputs = 16;
constexpr int kPrunerWidth = 128;
constexpr int kPrunerContexts = 2 * kDistinctRolls;

// Fractional bits.
constexpr int kFeatureBits = 15;
constexpr int kAccumulatorBits = 11;
constexpr int kActivationBits = 10;
constexpr int kDenseBits = 12;
constexpr int kPrunerOutputBits = 9;

constexpr int kMostFactor = (2 << kAccumulatorBits) - 1;
constexpr int kMostProduct = 4 << kActivationBits;
constexpr int kMostHidden = (8 << kActivationBits) - 1;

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

template <int Width>
struct alignas(64) Row : std::array<std::int16_t, Width> {};

template <int Width>
using CheckerRows = std::array<Row<Width>, kCheckerRows>;

/// Row p holds, for each output in turn, its weights for inputs 2p and 2p + 1.
template <int Inputs, int Outputs>
struct Dense {
    std::array<Row<2 * Outputs>, Inputs / 2> pairs;
    std::array<std::int32_t, Outputs> bias;
};

struct Head {
    Dense<kWidth / 2, kHidden> second;
    Dense<kHidden, kHidden> third;
    Dense<kHidden, kPaddedOutputs> output;
};

/// Scores the plays of one roll, so that the main network need only see the promising ones.
struct PrunerWeights {
    CheckerRows<kPrunerWidth> position;
    std::array<Row<kPrunerWidth>, kPrunerContexts> context;
    CheckerRows<kPrunerWidth> change;
    Row<kPrunerWidth / 2> output;
};

/// The payload of a network file, little-endian and without padding.
struct Weights {
    CheckerRows<kWidth> checkers;
    Row<kWidth> bias;
    std::array<Row<kWidth / 2>, kFeatures> features;  ///< added to the first half of the accumulator
    std::array<Head, 2> heads;                        ///< contact, race
    PrunerWeights pruner;
};

static_assert(std::has_unique_object_representations_v<Weights>);

}  // namespace nardy
