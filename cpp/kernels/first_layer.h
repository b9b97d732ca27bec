#pragma once

#include "kernels/common.h"

// The kernels are written once, over a `Simd` class that wraps one instruction set (portable.h documents it).
namespace nardy {

/// What the pruner and the other networks share: sums of checker rows, and products of their two halves.
template <typename Simd>
struct FirstLayer {
    using Words = typename Simd::Words;
    static constexpr int kLanes = Simd::kLanes;

    static Words load(const std::int16_t* row, std::ptrdiff_t part) { return Simd::load(row + part * kLanes); }

    /// The mover's places in the low half, the opponent's in the high half.
    static std::uint64_t differing_places(const Position& position, const std::array<Counts, 2>& counts) {
        return Simd::differing_bytes(position.mover.count.data(), counts[0].data()) |
               std::uint64_t{Simd::differing_bytes(position.opponent.count.data(), counts[1].data())} << 32;
    }

    /// Works on `Block` sums at a time. They may wrap on the way; the loader has checked that the final ones fit.
    template <int Block>
    static void update(const Matrix& rows, const Position& position, Accumulator& accumulator) {
        std::uint64_t changed = differing_places(position, accumulator.counts);
        if (changed == 0) return;
        if (std::popcount(changed) > kCheckers + 3) {  // starting afresh takes fewer rows
            accumulator.counts = {};
            changed = differing_places(position, accumulator.counts);
        }
        Changes changes;
        list_changes(position, accumulator.counts, changed, changes);
        accumulator.counts = {position.mover.count, position.opponent.count};

        constexpr int kParts = Block / kLanes;
        std::int16_t* sums = accumulator.sum[0];
        for (int first = 0, width = rows.width(); first < width; first += Block) {
            Words sum[kParts];
            // Every position has 30 checkers, so there are as many removals as additions, or none on starting afresh.
            if (changes.removals == 0) {
                for (Words& part : sum) part = Simd::repeat(0);
                for (int index = 0; index < changes.additions; ++index) {
                    const std::int16_t* added = rows[changes.rows[Changes::kAdded + index]] + first;
                    for (int part = 0; part < kParts; ++part) sum[part] = Simd::add(sum[part], load(added, part));
                }
            } else {
                for (int part = 0; part < kParts; ++part) sum[part] = load(sums + first, part);
                for (int index = 0; index < changes.removals; ++index) {
                    const std::int16_t* added = rows[changes.rows[Changes::kAdded + index]] + first;
                    const std::int16_t* removed = rows[changes.rows[index]] + first;
                    for (int part = 0; part < kParts; ++part) {
                        sum[part] = Simd::add(sum[part], Simd::sub(load(added, part), load(removed, part)));
                    }
                }
            }
            for (int part = 0; part < kParts; ++part) Simd::store(sums + first + part * kLanes, sum[part]);
        }
    }

    static Words product(Words a, Words b) {
        static_assert(2 * kAccumulatorBits + 3 - 15 == kActivationBits);
        return Simd::multiply_q15(Simd::times_eight(Simd::clamp(a, kMostFactor)), Simd::clamp(b, kMostFactor));
    }

    template <int Parts>
    static void add_feature(const std::int16_t* row, std::int16_t feature, Words (&sum)[Parts]) {
        const Words value = Simd::repeat(feature);
        for (int part = 0; part < Parts; ++part) {
            sum[part] = Simd::add(sum[part], Simd::multiply_q15(value, load(row, part)));
        }
    }

    static std::uint32_t nonzero(const Features& features) {
        std::uint32_t mask = 0;
        for (int feature = 0; feature < kFeatures; ++feature) mask |= bit_if(features[feature] != 0, feature);
        return mask;
    }

    /// The whole sums from `first` on: the checkers' rows, the bias and the features that are `present`.
    template <int Parts>
    static void start_block(const Weights& weights, const std::int16_t* checkers, const Features& features,
                            std::uint32_t present, int first, Words (&sum)[Parts]) {
        for (int part = 0; part < Parts; ++part) {
            sum[part] = Simd::add(load(checkers + first, part), load(weights.bias[0] + first, part));
        }
        for (std::uint32_t rest = first < weights.shape.featured ? present : 0; rest != 0; rest &= rest - 1) {
            const int feature = std::countr_zero(rest);
            add_feature(weights.features[feature] + first, features[feature], sum);
        }
    }

   private:
    /// Row numbers: first those to remove, then from kAdded on those to add.
    struct Changes {
        static constexpr int kAdded = 2 * kCheckers + 2;

        int removals;
        int additions;
        std::array<std::uint16_t, std::size_t{2} * kAdded> rows;
    };

    /// Nearly every place changes by one or two checkers, so two rows are written without asking.
    static void list_changes(const Position& position, const std::array<Counts, 2>& known, std::uint64_t changed,
                             Changes& changes) {
        const std::array<const Counts*, 2> counts{&position.mover.count, &position.opponent.count};
        int removals = 0;
        int additions = 0;
        for (; changed != 0; changed &= changed - 1) {
            const int side = std::countr_zero(changed) / 32;
            const int place = std::countr_zero(changed) % 32;
            const int before = known[side][place];
            const int gain = (*counts[side])[place] - before;
            const int if_lost = gain >> 31;
            const int kept = before + (gain & if_lost);
            std::uint16_t* out = &changes.rows[(removals & if_lost) | ((Changes::kAdded + additions) & ~if_lost)];
            const auto write = [&](int index) {
                out[index] = static_cast<std::uint16_t>(checker_row(side, place, kept + 1 + index));
            };
            write(0);
            write(1);
            for (int index = 2; index < std::abs(gain); ++index) write(index);
            additions += gain & ~if_lost;
            removals -= gain & if_lost;
        }
        changes.removals = removals;
        changes.additions = additions;
    }
};

}  // namespace nardy
