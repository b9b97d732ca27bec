#include "network/blockades.h"

#include "board/dice.h"

namespace nardy {
namespace {

constexpr Blockade measure(unsigned closed) noexcept {
    const auto is_open = [&](int distance) { return (closed >> (distance - 1) & 1) == 0; };
    int escapes = 0;
    for (const Roll roll : kRolls) {
        if (is_open(roll.high + roll.low) && (is_open(roll.high) || is_open(roll.low))) escapes += roll.ways();
    }
    int prime = 0;
    for (unsigned run = closed; run != 0 && prime < 6; run &= run >> 1) ++prime;
    return {static_cast<std::uint8_t>(escapes), static_cast<std::uint8_t>(prime)};
}

}  // namespace

const std::array<Blockade, 1 << kBlockadeSpan> kBlockades = []() noexcept {
    std::array<Blockade, 1 << kBlockadeSpan> table{};
    for (unsigned closed = 0; closed < table.size(); ++closed) table[closed] = measure(closed);
    return table;
}();

}  // namespace nardy
