#pragma once

#include <cstdint>

#include "board/plays.h"
#include "network/features.h"

// The inputs as plain numbers, for libraries of matrix products.
namespace nardy {

/// The checker rows, the features, and ones that fill the last vector and carry biases.
constexpr int kInputs = kCheckerRows + kFeatures + 4;

/// How often each checker row is used. Row n goes to `out[n * stride]`.
template <typename Number>
void write_checker_inputs(const Position& position, Number* out, std::int64_t stride) {
    const auto write = [&](int side, const Counts& count) {
        for (int place = 0; place < kPlaces; ++place) {
            for (int nth = 1; nth <= kLevels; ++nth) {
                const int uses = std::clamp(count[place] - nth + 1, 0, nth < kLevels ? 1 : int{kCheckers});
                out[checker_row(side, place, nth) * stride] = static_cast<float>(uses);
            }
        }
    };
    write(0, position.mover.count);
    write(1, position.opponent.count);
}

template <typename Number>
void write_inputs(const Position& position, Number* out, std::int64_t stride) {
    write_checker_inputs(position, out, stride);
    const Features features = FeatureKernel<Number>::compute(position);
    for (int index = 0; index < kInputs - kCheckerRows; ++index) {
        out[(kCheckerRows + index) * stride] =
            index < kFeatures ? static_cast<float>(features[index]) / (1 << kFeatureBits) : 1.F;
    }
}

/// Up to four places, packed a byte each into one word. A GPU keeps that in a register, where an array of counts would
/// go to slow memory.
class PackedPlaces {
   public:
    void add(int place) { bytes_ = bytes_ << 8 | place; }

    /// How many times `place` has been added.
    [[nodiscard]] int count(int place) const {
        constexpr std::uint32_t kEachByte = 0x01010101;
        constexpr std::uint32_t kPlaceBits = 0x1F * kEachByte;
        constexpr std::uint32_t kTopBits = 0x80 * kEachByte;
        // A byte of `differences` is zero just where it held this place. Subtracting any other from 0x80 clears that
        // byte's top bit, so the top bits that are left count the matches.
        const std::uint32_t differences = (bytes_ ^ place * kEachByte) & kPlaceBits;
        return std::popcount((kTopBits - differences) & kTopBits);
    }

   private:
    /// An unused byte has every bit set, which is no place.
    std::uint32_t bytes_ = ~0U;
};

/// Calls `change(removed, added)` with the checker rows of each step of `play`, and of each hit.
template <typename Change>
void for_each_change(const Position& position, Play play, Change change) {
    Bitboard blots = mirrored(position.opponent.blots());
    int on_bar = position.opponent.count[kBar];
    PackedPlaces left;
    PackedPlaces reached;
    const auto count_at = [&](int place) {
        return position.mover.count[place] + reached.count(place) - left.count(place);
    };
    for (; !play.empty(); play = play.rest()) {
        const Step step = play.first();
        change(checker_row(0, step.from, count_at(step.from)), checker_row(0, step.to, count_at(step.to) + 1));
        if ((blots & bit(step.to)) != 0) change(checker_row(1, kBar - step.to, 1), checker_row(1, kBar, ++on_bar));
        blots &= ~bit(step.to);
        left.add(step.from);
        reached.add(step.to);
    }
}

}  // namespace nardy
