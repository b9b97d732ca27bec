#pragma once

#include "network/weights.h"

namespace nardy {

/// The row of `count` checkers, from 1. The places of both sides are numbered as in two Counts, end to end.
constexpr int stack_row(int place, int count) { return place * kCheckers + count - 1; }

/// The checker rows added up for each stack, so that a position costs a row a point rather than a row a checker.
///
/// The rows are cut into slices, so that the common stacks of one slice stay in the first-level cache while a batch
/// passes through it.
class Stacks {
   public:
    static constexpr int kSliceProducts = 64;

    explicit Stacks(const Matrix& checkers);

    /// For each stack in turn, the first factors of the slice's products and then the second ones.
    [[nodiscard]] const std::int16_t* slice(int number) const { return rows_[number * kRows]; }

   private:
    static constexpr std::size_t kRows = stack_row(sizeof(Counts) + kPlaces, 1);

    Matrix rows_;
};

}  // namespace nardy
