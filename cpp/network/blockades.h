#pragma once

#include <array>
#include <cstdint>

namespace nardy {

constexpr int kBlockadeSpan = 12;

/// What the closed points ahead of a checker do to it.
struct Blockade {
    std::uint8_t escapes;  ///< throws, of 36, that it can play with both dice
    std::uint8_t prime;    ///< the longest run of closed points, at most 6
};

/// Indexed by the next 12 points: bit n is set when the point n + 1 pips ahead is closed.
extern const std::array<Blockade, 1 << kBlockadeSpan> kBlockades;

}  // namespace nardy
