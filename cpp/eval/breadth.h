#pragma once

#include <cstdint>

#include "network/shape.h"

namespace nardy {

/// How many plays survive pruning: the best `most`, of those that score within `score_gap` of the top.
struct Breadth {
    static constexpr int kWidest = 32;

    float score_gap;
    int most;

    [[nodiscard]] constexpr std::int64_t least_score(std::int32_t top) const {
        return top - static_cast<std::int64_t>(score_gap * kScoreUnit);
    }
    bool operator==(const Breadth&) const = default;
};

constexpr Breadth kEveryLikelyPlay{1000, Breadth::kWidest};

}  // namespace nardy
