#include "cube/stakes.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace nardy {

Stakes::Stakes(std::span<const Level> levels, Owner owner, bool beavers)
    : size_(static_cast<int>(levels.size())), owner_(owner), beavers_(beavers) {
    if (levels.empty() || size() > kMostLevels) throw Error("a table of stakes has 1 to 11 levels");
    if (levels.back().may_double[0] || levels.back().may_double[1])
        throw Error("the last level of stakes allows a double");
    std::ranges::copy(levels, levels_.begin());
    for (int level = 0; level < size(); ++level) {
        const auto cube = static_cast<float>(1 << level);
        const bool is_last = level + 1 == size();
        for (int player = 0; player < 2; ++player) {
            const auto& win = levels_[level].win[player];
            for (const float value : win) {
                if (!(std::abs(value) < 1e9F)) throw Error("a stake is not a finite number");
            }
            const bool jacoby = level == 0 && !is_last && win == std::array{1.F, 1.F, 1.F};
            money_ = money_ && (jacoby || win == std::array{cube, 2 * cube, 3 * cube}) &&
                     levels_[level].may_double[player] != is_last;
        }
    }
}

}  // namespace nardy
