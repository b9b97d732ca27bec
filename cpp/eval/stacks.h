#pragma once

#include <array>

#include "eval/weights.h"

namespace nardy {

constexpr int stack_row(int side, int place, int count) { return (count * 2 + side) * kPlaces + place; }

/// The checker rows added up for each stack, so that a position with no near neighbour costs a row a point rather than
/// a row a checker.
struct Stacks {
    explicit Stacks(const CheckerRows<kWidth>& checkers);

    std::array<Row<kWidth>, stack_row(0, 0, kCheckers + 1)> rows{};
};

}  // namespace nardy
