#pragma once

#include <array>

#include "network/weights.h"

namespace nardy {

/// The row of `count` checkers, from 1. The places of both sides are numbered as in two Counts, end to end.
constexpr int stack_row(int place, int count) { return place * kCheckers + count - 1; }

/// The checker rows added up for each stack, so that a position costs a row a point rather than a row a checker.
///
/// The rows are cut into slices, so that the common stacks of one slice stay in the first-level cache while a batch
/// passes through it.
struct Stacks {
    static constexpr int kRows = stack_row(sizeof(Counts) + kPlaces, 1);
    static constexpr int kSliceProducts = 64;
    static constexpr int kSlices = kWidth / 2 / kSliceProducts;
    /// The first factors of a slice's products, then the second ones.
    using Factors = std::array<Row<kSliceProducts>, 2>;

    explicit Stacks(const CheckerRows<kWidth>& checkers);

    std::array<Factors, std::size_t{kSlices} * kRows> rows{};  ///< slice by slice
};

}  // namespace nardy
