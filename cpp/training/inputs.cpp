#include "training/inputs.h"

#include <algorithm>

namespace nardy {

void write_checker_inputs(const Position& position, std::span<float, kCheckerRows> out) {
    static constexpr auto kUses = [] {
        std::array<std::array<float, kLevels>, kCheckers + 1> uses{};
        for (int count = 1; count <= kCheckers; ++count) {
            uses[count] = uses[count - 1];
            uses[count][checker_row(0, 0, count)] += 1;
        }
        return uses;
    }();
    for (int place = 0; place < kPlaces; ++place) {
        std::ranges::copy(kUses[position.mover.count[place]], &out[checker_row(0, place, 1)]);
        std::ranges::copy(kUses[position.opponent.count[place]], &out[checker_row(1, place, 1)]);
    }
}

void write_inputs(const Position& position, const Kernels& kernels, std::span<float, kInputs> out) {
    write_checker_inputs(position, out.first<kCheckerRows>());
    std::ranges::transform(kernels.features(position), &out[kCheckerRows],
                           [](std::int16_t feature) { return static_cast<float>(feature) / (1 << kFeatureBits); });
}

void write_change_inputs(Position position, Play play, std::span<float, kCheckerRows> out) {
    checked_after(position, play);
    std::ranges::fill(out, 0.F);
    for (; !play.empty(); play = play.rest()) {
        const auto [from, to] = play.first();
        out[checker_row(0, from, position.mover.count[from])] -= 1;
        out[checker_row(0, to, position.mover.count[to] + 1)] += 1;
        if (to != kOff && position.opponent.count[kBar - to] != 0) {
            out[checker_row(1, kBar - to, 1)] -= 1;
            out[checker_row(1, kBar, position.opponent.count[kBar] + 1)] += 1;
        }
        position.step(from, to);
    }
}

}  // namespace nardy
