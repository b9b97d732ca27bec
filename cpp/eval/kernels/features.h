#pragma once

#include "eval/kernels/common.h"

// The network's inputs other than the checkers. Loops here have fixed lengths and no branches, so that the compiler
// vectorises them for the instruction set of the source that includes this file.
namespace nardy {

template <typename Simd>
class FeatureKernel {
   public:
    static Features compute(const Position& position) {
        Features features;
        write(position, features);
        return features;
    }

    /// In place: copying features that were just written one by one stalls the processor.
    static void write(const Position& position, Features& features) {
        features = {};
        if (position.is_race()) {
            features[kRearmost] = share(position.mover.rearmost(), kBar);
            features[kPerSide + kRearmost] = share(position.opponent.rearmost(), kBar);
        } else {
            describe(position.mover, position.opponent, features.data());
            describe(position.opponent, position.mover, features.data() + kPerSide);
        }
        const int ours = pips_beyond(position.mover, 0);
        const int theirs = pips_beyond(position.opponent, 0);
        // The roll is worth four pips, and the spread of a race grows with the root of its length.
        const float lead = static_cast<float>(theirs - ours + 4) / std::sqrt(static_cast<float>(ours + theirs + 8));
        const int scaled_lead = static_cast<int>(lead * (kOne / 5.F));
        features[kFeatures - 2] = static_cast<std::int16_t>(std::clamp(scaled_lead, 0, kOne));
        features[kFeatures - 1] = static_cast<std::int16_t>(std::clamp(-scaled_lead, 0, kOne));
    }

   private:
    enum Slot : std::uint8_t {
        kRearmost,
        kShots,
        kPipsAtRisk,
        kDoubleShots,
        kRearTrapped,
        kContainment,
        kPrimeAhead,
        kStaysOnBar,
        kAnchor,
        kPipsToBreak,
        kExposedBlots,
        kPerSide
    };
    static_assert(2 * kPerSide + 2 == kFeatures);
    static constexpr int kOne = (1 << kFeatureBits) - 1;

    static std::int16_t share(int part, int whole) {
        return static_cast<std::int16_t>(std::min(part, whole) * (kOne / whole));
    }

    static int pips_beyond(const Side& side, int point) {
        std::uint16_t total = 0;
        for (std::int16_t place = 0; place < 32; ++place) {
            const auto distance = static_cast<std::int16_t>(place - point);
            total = static_cast<std::uint16_t>(total + (distance > 0 ? distance : 0) * side.count[place]);
        }
        return total;
    }

    /// Packs what one roll hits: 1 for any hit, 1 << 8 for a choice of two, and the most pips won << 16.
    static std::uint32_t tally(Bitboard hits) {
        const auto exponent =
            std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<std::int32_t>(hits | 1))) >> 23;
        return std::uint32_t{hits != 0} | (std::uint32_t{(hits & (hits - 1)) != 0} << 8) | ((exponent - 127) << 16);
    }

    static Bitboard all_if(bool condition) { return Bitboard{0} - Bitboard{condition}; }

    static std::uint32_t mixed_shots(const Side& side, Bitboard open, Bitboard blots) {
        // A die of 31 pads the vector: it reaches nothing.
        static constexpr std::array<std::uint32_t, 16> kHigh{2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6, 31};
        static constexpr std::array<std::uint32_t, 16> kLow{1, 1, 2, 1, 2, 3, 1, 2, 3, 4, 1, 2, 3, 4, 5, 31};
        const int on_bar = side.count[kBar];
        const Bitboard first = on_bar > 0 ? bit(kBar) : side.occupied;
        const Bitboard freed = side.occupied & kPoints & all_if(on_bar == 1);
        const Bitboard second_lands = open & all_if(on_bar < 2);
        std::uint32_t total = 0;
        for (std::size_t roll = 0; roll < kHigh.size(); ++roll) {
            const Bitboard high = (first >> kHigh[roll]) & open;
            const Bitboard low = (first >> kLow[roll]) & open;
            const Bitboard onward = ((high | (freed & all_if(high != 0))) >> kLow[roll]) |
                                    ((low | (freed & all_if(low != 0))) >> kHigh[roll]);
            total += tally((high | low | (onward & second_lands)) & blots);
        }
        return total;
    }

    static std::uint32_t double_shots(const Side& side, Bitboard open, Bitboard blots) {
        static constexpr std::array<std::uint32_t, 8> kDie{1, 2, 3, 4, 5, 6, 31, 31};
        const int on_bar = side.count[kBar];
        const Bitboard first = on_bar > 0 ? bit(kBar) : side.occupied;
        const Bitboard second_lands = open & all_if(on_bar < 4);
        const Bitboard third_lands = open & all_if(on_bar < 3);
        const Bitboard fourth_lands = open & all_if(on_bar < 2);
        const Bitboard freed = side.occupied & kPoints;
        std::uint32_t total = 0;
        for (const std::uint32_t die : kDie) {
            const Bitboard one = (first >> die) & open;
            const Bitboard two = ((one | (freed & all_if(one != 0))) >> die) & second_lands;
            const Bitboard three = (two >> die) & third_lands;
            const Bitboard four = (three >> die) & fourth_lands;
            total += tally((one | two | three | four) & blots);
        }
        return total;
    }

    /// What the enemy's points do to a checker on our `place`.
    static Blockade blockade(const Side& enemy, int place) {
        return kBlockades[((enemy.closed & kPoints) >> (kPlaces - place)) % kBlockades.size()];
    }

    static void describe(const Side& side, const Side& enemy, std::int16_t* out) {
        const int rearmost = side.rearmost();
        const int last_enemy = kBar - enemy.rearmost();
        const Bitboard open = kPoints & ~mirrored(enemy.closed);
        const Bitboard blots = mirrored(enemy.blots());
        const std::uint32_t shots = 2 * mixed_shots(side, open, blots) + double_shots(side, open, blots);
        const Blockade ahead = blockade(enemy, rearmost);
        int fewest_escapes = 36;
        for (int place = 17; place <= kBar; ++place) {
            fewest_escapes = std::min<int>(fewest_escapes, blockade(enemy, place).escapes);
        }
        const int entries_closed = std::popcount(enemy.closed & kHome);
        const int one_stays = entries_closed * entries_closed;
        const int either_stays = 36 - (6 - entries_closed) * (6 - entries_closed);
        const Bitboard anchors = side.closed & (kEnemyHome | bit(18));

        out[kRearmost] = share(rearmost, kBar);
        out[kShots] = share(static_cast<int>(shots & 0xFF), 36);
        out[kDoubleShots] = share(static_cast<int>(shots >> 8 & 0xFF), 36);
        out[kPipsAtRisk] = share(static_cast<int>(shots >> 16), 36 * 24);
        out[kRearTrapped] = share(36 - ahead.escapes, 36);
        out[kContainment] = share(36 - fewest_escapes, 36);
        out[kPrimeAhead] = share(ahead.prime * ahead.prime, 36);
        out[kStaysOnBar] = share((side.count[kBar] == 1) * one_stays + (side.count[kBar] > 1) * either_stays, 36);
        out[kAnchor] = share(kBar - lowest(anchors | bit(kBar)), 7);
        out[kPipsToBreak] = share(pips_beyond(side, last_enemy), 255);
        out[kExposedBlots] = share(std::popcount(side.blots() >> last_enemy), 6);
    }
};

}  // namespace nardy
