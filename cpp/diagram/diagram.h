#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "board/position.h"

namespace nardy {

/// What an id holds, unchecked against the rules. Seat 0 is at the top, and seat 1 at the bottom.
struct Diagram {
    Board board{};
    /// Who is on roll.
    int seat = 1;
    /// Zeros before the roll.
    std::array<int, 2> dice{};
    int cube = 1;
    std::optional<int> holder = std::nullopt;
    /// By seat.
    std::array<int, 2> score{};
    int length = 0;
    bool crawford = false;
    bool double_offered = false;
    bool jacoby = false;
    bool beavers = false;
    /// Empty if nobody chose a limit.
    std::optional<int> max_cube = std::nullopt;
};

/// The longest match, and the highest score, that a GNU ID can hold.
constexpr int kMostPoints = (1 << 15) - 1;

/// For an id: a long money session's score does not fit, and bears on no decision.
constexpr std::array<int, 2> written_score(const Diagram& diagram) {
    const auto [top, bottom] = diagram.score;
    return top <= kMostPoints && bottom <= kMostPoints ? diagram.score : std::array{0, 0};
}

}  // namespace nardy
