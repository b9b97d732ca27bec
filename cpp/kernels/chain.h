#pragma once

#include "kernels/layers.h"

namespace nardy {

/// A chained network, for one position. Its weights do not fit the second-level cache, so its time is the bytes that
/// it reads: a byte a weight, and only the rows of the units that are not zero.
template <typename Simd>
class ChainKernel : LayerKernels<Simd> {
   public:
    static Outputs evaluate(const Weights& weights, const Position& position, Accumulator& accumulator) {
        First::template update<Shape::kBlock>(weights.checkers, position, accumulator);
        Row<Shape::kMostSums> sums;
        start_sums(weights, accumulator.sum[0], FeatureKernel<Simd>::compute(position), sums.data());

        const int width = weights.shape.hidden;
        std::int16_t* next = sums.data();
        std::array<std::int64_t, Outputs::kPadded> totals{};
        for (const Link& link : weights.chain) {
            typename Layers::Hidden units;
            Active active;
            activate(link.gains, next, units.data(), active);
            next += width;
            pass_on(link.onward, units.data(), active, width, next);
            const auto part =
                Layers::template sparse_tile<Outputs::kPadded>(link.output, 0, units.data(), active).logits();
            for (std::size_t index = 0; index < totals.size(); ++index) totals[index] += part[index];
        }
        typename Layers::Logits logits;
        for (std::size_t index = 0; index < totals.size(); ++index) {
            logits[index] = static_cast<std::int32_t>(std::clamp<std::int64_t>(totals[index], INT32_MIN, INT32_MAX));
        }
        return Layers::to_outputs(logits);
    }

   private:
    using First = FirstLayer<Simd>;
    using Layers = LayerKernels<Simd>;
    using Active = typename Layers::Active;
    using Words = typename Simd::Words;
    static constexpr int kLanes = Simd::kLanes;
    /// How many rows share each load and store of the sums.
    static constexpr int kGroup = 8;

    static void start_sums(const Weights& weights, const std::int16_t* checkers, const Features& features,
                           std::int16_t* sums) {
        constexpr int kParts = Shape::kBlock / kLanes;
        const std::uint32_t present = First::nonzero(features);
        for (int first = 0; first < weights.checkers.width(); first += Shape::kBlock) {
            Words sum[kParts];
            First::start_block(weights, checkers, features, present, first, sum);
            for (int part = 0; part < kParts; ++part) Simd::store(sums + first + part * kLanes, sum[part]);
        }
    }

    static void activate(const Matrix& gains, const std::int16_t* sums, std::int16_t* units, Active& active) {
        for (int part = 0; part < gains.width() / kLanes; ++part) {
            const Words positive = Simd::clamp(First::load(sums, part), kMostUnit);
            Simd::store(units + part * kLanes, Simd::multiply_q15(positive, First::load(gains[0], part)));
        }
        for (int first = 0; first < gains.width(); first += Shape::kChainBlock) {
            active.template note<Shape::kChainBlock>(units, first);
        }
    }

    /// Adds each unit's row to the sums of the later layers.
    static void pass_on(const Matrix& onward, const std::int16_t* units, const Active& active, int width,
                        std::int16_t* sums) {
        std::array<std::uint16_t, Shape::kMostHiddenUnits + kGroup> live;
        int size = 0;
        for (int index = 0; index < active.size; ++index) {
            for (const int unit : {2 * active.pairs[index], 2 * active.pairs[index] + 1}) {
                live[size] = static_cast<std::uint16_t>(unit);
                size += units[unit] != 0 ? 1 : 0;
            }
        }
        for (int first = 0; first < size; first += kGroup) {
            const std::int16_t* rows[kGroup];
            Words factors[kGroup];
            for (int i = 0; i < kGroup; ++i) {
                const int unit = live[std::min(first + i, size - 1)];
                rows[i] = onward[unit];
                factors[i] = Simd::repeat(first + i < size ? units[unit] : 0);
            }
            for (int layer = 0; layer < onward.width(); layer += width / 2) {
                add_rows(rows, factors, layer, width / 2, sums + 2 * layer);
            }
        }
    }

    /// A word is the weight for a sum in the first half of a layer, and its low byte for one in the second half.
    static void add_rows(const std::int16_t* const (&rows)[kGroup], const Words (&factors)[kGroup], int offset,
                         int half, std::int16_t* sums) {
        for (int part = 0; part < half / kLanes; ++part) {
            Words high = First::load(sums, part);
            Words low = First::load(sums + half, part);
            for (int i = 0; i < kGroup; ++i) {
                const Words words = First::load(rows[i] + offset, part);
                high = Simd::add_saturating(high, Simd::multiply_q15(factors[i], words));
                low = Simd::add_saturating(low, Simd::multiply_q15(factors[i], Simd::raise_low_bytes(words)));
            }
            Simd::store(sums + part * kLanes, high);
            Simd::store(sums + half + part * kLanes, low);
        }
    }
};

}  // namespace nardy
