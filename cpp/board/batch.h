#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "board/plays.h"

// Many boards at once. Each function throws Error, with its row, for a board or a roll that cannot exist, and calls
// `watch` often, which may throw.
namespace nardy {

/// Sets `offsets`, which is one longer than the boards, to where each one's results begin. A blocked roll, or a
/// finished game, has one result: the turn passed.
void count_results(std::span<const Board> boards, std::span<const Dice> dice, Rules rules,
                   std::span<std::int64_t> offsets, const std::function<void()>& watch);
/// Throws Error unless there are exactly as many results as `count_results` found.
void write_results(std::span<const Board> boards, std::span<const Dice> dice, Rules rules, std::span<Board> results,
                   const std::function<void()>& watch);

void write_final_points(std::span<const Board> boards, Rules rules, std::span<std::int8_t> points,
                        const std::function<void()>& watch);

}  // namespace nardy
