#pragma once

#include <algorithm>
#include <cstdint>

namespace nardy {

/// Learns how quickly batches of work get done, so that the next one can be sized to last a chosen time.
class Pace {
   public:
    void learn(std::uint64_t items, double seconds) {
        const double rate = static_cast<double>(items) / std::max(seconds, kShortestTime);
        items_per_second_ += (rate - items_per_second_) * (largest_batch_ == 0 ? 1 : kWeightOfLatest);
        largest_batch_ = std::max(largest_batch_, items);
    }

    /// How many items would take this long. It is 0 until a batch has been timed.
    [[nodiscard]] std::uint64_t items_in(double seconds) const {
        // A small batch may have been quick by chance, so sizes grow in steps.
        return std::min(static_cast<std::uint64_t>(items_per_second_ * seconds), kMostGrowth * largest_batch_);
    }

   private:
    static constexpr double kShortestTime = 1e-6;
    static constexpr double kWeightOfLatest = 0.25;
    static constexpr std::uint64_t kMostGrowth = 8;

    double items_per_second_ = 0;
    std::uint64_t largest_batch_ = 0;
};

}  // namespace nardy
