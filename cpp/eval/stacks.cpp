#include "eval/stacks.h"

namespace nardy {

Stacks::Stacks(const CheckerRows<kWidth>& checkers) {
    for (int side = 0; side < 2; ++side) {
        for (int place = 0; place < kPlaces; ++place) {
            for (int count = 1; count <= kCheckers; ++count) {
                std::ranges::transform(rows[stack_row(side, place, count - 1)],
                                       checkers[checker_row(side, place, count)],
                                       rows[stack_row(side, place, count)].begin(),
                                       [](int below, int top) { return static_cast<std::int16_t>(below + top); });
            }
        }
    }
}

}  // namespace nardy
