#pragma once

#include <array>
#include <cstdint>

namespace nardy {

/// Two dice can fall in 36 ways, which make 21 different rolls.
constexpr int kThrows = 36;
constexpr int kDistinctRolls = 21;

/// Two dice as they come in arrays, unchecked and in either order.
using Dice = std::array<std::uint8_t, 2>;

/// Two dice, the higher first.
struct Roll {
    int high = 1;
    int low = 1;

    /// Throws Error unless both dice are 1..6.
    static Roll checked(int first, int second);
    static constexpr Roll of(int first, int second) {
        return first > second ? Roll{first, second} : Roll{second, first};
    }
    /// One of the 36 equally likely throws.
    static constexpr Roll from_throw(int number) { return of(number / 6 + 1, number % 6 + 1); }

    [[nodiscard]] constexpr bool is_double() const { return high == low; }
    /// How many of the 36 throws give this roll.
    [[nodiscard]] constexpr int ways() const { return is_double() ? 1 : 2; }
    /// Its place in kRolls.
    [[nodiscard]] constexpr int index() const { return high * (high - 1) / 2 + low - 1; }
};

/// 11, 21, 22, 31 ... 66.
constexpr std::array<Roll, kDistinctRolls> kRolls = [] {
    std::array<Roll, kDistinctRolls> rolls{};
    for (int high = 1; high <= 6; ++high) {
        for (int low = 1; low <= high; ++low) rolls[Roll{high, low}.index()] = {high, low};
    }
    return rolls;
}();

}  // namespace nardy
