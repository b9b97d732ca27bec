#pragma once

#include <array>
#include <cstdint>

#include "board/position.h"

// The layout of the bear-off databases, shared by their generator and their reader.
namespace nardy {

/// Ways to put up to `checkers` on `points`: C(checkers + points, points).
constexpr int arrangements(int checkers, int points) {
    int ways = checkers < 0 ? 0 : 1;
    for (int point = 1; point <= points; ++point) ways = ways * (checkers + point) / point;
    return ways;
}

constexpr int kTwoSidedCheckers = 6;
constexpr int kOneSidedSize = arrangements(kCheckers, kHomePoints);
constexpr int kTwoSidedSize = arrangements(kTwoSidedCheckers, kHomePoints);

/// Numbers the home boards from 0, so that every play leads to a lower number and fewer checkers come first.
inline int bearoff_index(const Side& side) {
    static constexpr auto kBefore = [] {
        std::array<std::array<int, kCheckers + 1>, kHomePoints + 1> table{};
        for (int points = 1; points <= kHomePoints; ++points) {
            for (int checkers = 0; checkers <= kCheckers; ++checkers) {
                table[points][checkers] = arrangements(checkers - 1, points);
            }
        }
        return table;
    }();
    int index = 0;
    int checkers = 0;
    for (int point = kHomePoints; point >= 1; --point) {
        checkers += side.count[point];
        index += kBefore[kHomePoints + 1 - point][checkers];
    }
    return index;
}

/// Stored chances are fractions of this. It is even, so that a half is exact.
constexpr int kCertain = 65534;
constexpr int kMostRolls = 32;
constexpr int kMostRollsToFirstOff = 4;

/// Entry n is the chance of being done within n + 1 rolls, playing for the fewest rolls on average.
struct OneSidedEntry {
    std::array<std::uint16_t, kMostRolls> all_off;
    std::array<std::uint16_t, kMostRollsToFirstOff> first_off;
};

/// Each is (equity + 1) / 2 for money and perfect play; the cubeful ones assume that the mover does not double now.
struct TwoSidedEntry {
    std::uint16_t cubeless;
    std::array<std::uint16_t, 3> cubeful;  ///< the cube centred, the mover's, the opponent's
};

using OneSidedTable = std::array<OneSidedEntry, kOneSidedSize>;
/// By mover, then opponent.
using TwoSidedTable = std::array<std::array<TwoSidedEntry, kTwoSidedSize>, kTwoSidedSize>;

}  // namespace nardy
