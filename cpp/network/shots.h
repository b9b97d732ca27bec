#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "board/dice.h"
#include "board/position.h"

// What the 36 throws can hit. The loops have no branches, so that the compiler vectorises them for the instruction set
// of the source that includes this file: over the rolls for one side, and over the sides for many.
namespace nardy {

template <typename Simd>
class ShotKernel {
   public:
    /// What one side's shots depend on.
    struct Aim {
        Bitboard occupied;
        std::int32_t on_bar;
        Bitboard enemy_closed;
        Bitboard enemy_blots;
    };

    /// Sums over the 36 throws.
    struct Shots {
        std::uint32_t packed;

        [[nodiscard]] int hitting() const { return static_cast<int>(packed & 0xFF); }
        [[nodiscard]] int with_a_choice() const { return static_cast<int>(packed >> kChoiceShift & 0xFF); }
        [[nodiscard]] int pips_won() const { return static_cast<int>(packed >> kPipsShift); }
    };

    static Aim aim(const Side& side, const Side& enemy) {
        return {side.occupied, side.count[kBar], enemy.closed, enemy.blots()};
    }

    static Shots count(const Aim& aim) {
        const Field field(aim);
        std::uint32_t mixed = 0;
        std::uint32_t doubles = 0;
        for (std::size_t roll = 0; roll < kHigh.size(); ++roll) mixed += tally(field.hits(kHigh[roll], kLow[roll]));
        for (const std::uint32_t die : kDie) doubles += tally(field.hits(die));
        return {2 * mixed + doubles};
    }

    static void count_each(const Aim* aims, std::size_t size, Shots* shots) {
        for (std::size_t index = 0; index < size; ++index) {
            const Field field(aims[index]);
            std::uint32_t mixed = 0;
            std::uint32_t doubles = 0;
#pragma GCC unroll 16
            for (std::size_t roll = 0; roll < kMixedRolls; ++roll) mixed += tally(field.hits(kHigh[roll], kLow[roll]));
#pragma GCC unroll 8
            for (std::size_t roll = 0; roll < kDoubles; ++roll) doubles += tally(field.hits(kDie[roll]));
            shots[index].packed = 2 * mixed + doubles;
        }
    }

   private:
    static constexpr int kChoiceShift = 8;
    static constexpr int kPipsShift = 16;
    static constexpr std::size_t kDoubles = 6;
    static constexpr std::size_t kMixedRolls = kDistinctRolls - kDoubles;
    // A die of 31 pads the vector: it reaches nothing.
    static constexpr std::array<std::uint32_t, 16> kHigh{2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6, 31};
    static constexpr std::array<std::uint32_t, 16> kLow{1, 1, 2, 1, 2, 3, 1, 2, 3, 4, 1, 2, 3, 4, 5, 31};
    static constexpr std::array<std::uint32_t, 8> kDie{1, 2, 3, 4, 5, 6, 31, 31};

    static Bitboard all_if(bool condition) { return Bitboard{0} - Bitboard{condition}; }

    /// The board in the numbering of the side that shoots.
    struct Field {
        explicit Field(const Aim& aim)
            : on_bar(aim.on_bar),
              first(aim.occupied & ~(kPoints & all_if(on_bar > 0))),
              on_points(aim.occupied & kPoints),
              open(kPoints & ~mirrored(aim.enemy_closed)),
              blots(mirrored(aim.enemy_blots)) {}

        [[nodiscard]] Bitboard hits(std::uint32_t high_die, std::uint32_t low_die) const {
            const Bitboard freed = on_points & all_if(on_bar == 1);
            const Bitboard high = (first >> high_die) & open;
            const Bitboard low = (first >> low_die) & open;
            const Bitboard onward =
                ((high | (freed & all_if(high != 0))) >> low_die) | ((low | (freed & all_if(low != 0))) >> high_die);
            return (high | low | (onward & (open & all_if(on_bar < 2)))) & blots;
        }

        [[nodiscard]] Bitboard hits(std::uint32_t double_die) const {
            const Bitboard one = (first >> double_die) & open;
            const Bitboard two = ((one | (on_points & all_if(one != 0))) >> double_die) & (open & all_if(on_bar < 4));
            const Bitboard three = (two >> double_die) & (open & all_if(on_bar < 3));
            const Bitboard four = (three >> double_die) & (open & all_if(on_bar < 2));
            return (one | two | three | four) & blots;
        }

        std::int32_t on_bar;
        Bitboard first;  ///< the checkers that may take the first step
        Bitboard on_points;
        Bitboard open;
        Bitboard blots;
    };

    /// The number of the highest set bit, or 0 if there is none. AVX2 has no vector instruction for that, but it can
    /// convert to floats, whose exponent is the same number.
    static std::uint32_t highest_bit(Bitboard bits) {
        constexpr int kMantissaBits = 23;
        constexpr std::uint32_t kExponentBias = 127;
        const auto as_float = static_cast<float>(static_cast<std::int32_t>(bits | 1));
        return (std::bit_cast<std::uint32_t>(as_float) >> kMantissaBits) - kExponentBias;
    }

    /// The Shots of one throw.
    static std::uint32_t tally(Bitboard hits) {
        const bool has_choice = (hits & (hits - 1)) != 0;
        return bit_if(hits != 0, 0) | bit_if(has_choice, kChoiceShift) | (highest_bit(hits) << kPipsShift);
    }
};

}  // namespace nardy
