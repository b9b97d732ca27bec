#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "network/blockades.h"
#include "network/shape.h"
#include "network/shots.h"

// The network's inputs other than the checkers.
namespace nardy {

template <typename Simd>
class FeatureKernel {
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

   public:
    /// The others are zero in every race.
    static constexpr std::array<int, 4> kRaceFeatures{kRearmost, kPerSide + kRearmost, kFeatures - 2, kFeatures - 1};

    static Features compute(const Position& position) {
        std::array<Shots, 2> shots{};
        if (!position.is_race()) {
            shots = {Shooting::count(Shooting::aim(position.mover, position.opponent)),
                     Shooting::count(Shooting::aim(position.opponent, position.mover))};
        }
        Features features;
        write(position, shots.data(), features);
        return features;
    }

    /// For 1 to kBatch positions, all races or all in contact.
    static void compute_each(std::span<const Position* const> positions, Features* features) {
        std::array<Shots, 2 * kBatch> shots;
        if (!positions[0]->is_race()) {
            std::array<typename Shooting::Aim, 2 * kBatch> aims;
            for (std::size_t i = 0; i < positions.size(); ++i) {
                aims[2 * i] = Shooting::aim(positions[i]->mover, positions[i]->opponent);
                aims[2 * i + 1] = Shooting::aim(positions[i]->opponent, positions[i]->mover);
            }
            Shooting::count_each(aims.data(), 2 * positions.size(), shots.data());
        }
        for (std::size_t i = 0; i < positions.size(); ++i) write(*positions[i], &shots[2 * i], features[i]);
    }

   private:
    using Shooting = ShotKernel<Simd>;
    using Shots = typename Shooting::Shots;

    static constexpr int kOne = (1 << kFeatureBits) - 1;

    /// In place: copying features that were just written one by one stalls the processor.
    static void write(const Position& position, const Shots* both_sides, Features& features) {
        features = {};
        if (position.is_race()) {
            features[kRearmost] = share(position.mover.rearmost(), kBar);
            features[kPerSide + kRearmost] = share(position.opponent.rearmost(), kBar);
        } else {
            describe(position.mover, position.opponent, both_sides[0], features.data());
            describe(position.opponent, position.mover, both_sides[1], features.data() + kPerSide);
        }
        const int ours = pips_beyond(position.mover, 0);
        const int theirs = pips_beyond(position.opponent, 0);
        // The roll is worth four pips, and the spread of a race grows with the root of its length.
        const float lead = static_cast<float>(theirs - ours + 4) / std::sqrt(static_cast<float>(ours + theirs + 8));
        const int scaled_lead = static_cast<int>(lead * (kOne / 5.F));
        features[kFeatures - 2] = static_cast<std::int16_t>(std::clamp(scaled_lead, 0, kOne));
        features[kFeatures - 1] = static_cast<std::int16_t>(std::clamp(-scaled_lead, 0, kOne));
    }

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

    /// What the enemy's points do to a checker on our `place`.
    static Blockade blockade(const Side& enemy, int place) {
        return kBlockades[((enemy.closed & kPoints) >> (kPlaces - place)) % kBlockades.size()];
    }

    static void describe(const Side& side, const Side& enemy, Shots shots, std::int16_t* out) {
        const int rearmost = side.rearmost();
        const int last_enemy = kBar - enemy.rearmost();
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
        out[kShots] = share(shots.hitting(), 36);
        out[kDoubleShots] = share(shots.with_a_choice(), 36);
        out[kPipsAtRisk] = share(shots.pips_won(), 36 * 24);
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
