#include "network/stacks.h"

namespace nardy {

Stacks::Stacks(const Matrix& checkers) : rows_(kRows * checkers.width() / 2 / kSliceProducts, 2 * kSliceProducts) {
    const int slices = checkers.width() / 2 / kSliceProducts;
    for (int side = 0; side < 2; ++side) {
        for (int place = 0; place < kPlaces; ++place) {
            std::vector<std::int16_t> sum(checkers.width());
            for (int count = 1; count <= kCheckers; ++count) {
                std::transform(sum.begin(), sum.end(), checkers[checker_row(side, place, count)], sum.begin(),
                               [](int below, int top) { return static_cast<std::int16_t>(below + top); });
                const int row = stack_row(side * int{sizeof(Counts)} + place, count);
                for (int piece = 0; piece < 2 * slices; ++piece) {
                    std::copy_n(sum.begin() + piece * kSliceProducts, kSliceProducts,
                                rows_[piece % slices * kRows + row] + piece / slices * kSliceProducts);
                }
            }
        }
    }
}

}  // namespace nardy
