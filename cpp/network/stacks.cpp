#include "network/stacks.h"

namespace nardy {

Stacks::Stacks(const CheckerRows<kWidth>& checkers) {
    for (int side = 0; side < 2; ++side) {
        for (int place = 0; place < kPlaces; ++place) {
            Row<kWidth> sum{};
            for (int count = 1; count <= kCheckers; ++count) {
                std::ranges::transform(sum, checkers[checker_row(side, place, count)], sum.begin(),
                                       [](int below, int top) { return static_cast<std::int16_t>(below + top); });
                const int row = stack_row(side * int{sizeof(Counts)} + place, count);
                for (int piece = 0; piece < 2 * kSlices; ++piece) {
                    auto& factors = rows[piece % kSlices * kRows + row][piece / kSlices];
                    std::copy_n(&sum[piece * factors.size()], factors.size(), factors.begin());
                }
            }
        }
    }
}

}  // namespace nardy
