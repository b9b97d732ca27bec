#pragma once

#include "eval/kernels/layers.h"

namespace nardy {

/// The main network for many positions, with the bits that LayerKernels gives for each.
///
/// Zeros are multiplied like the rest: that costs less here than mispredicting where they are.
template <typename Simd>
class BatchKernel : LayerKernels<Simd> {
   public:
    static void evaluate(const Weights& weights, const Stacks& stacks, std::span<const Position* const> positions,
                         Conditionals* results) {
        if (positions.empty()) return;
        const std::size_t size = positions.size();
        Each<Features> features;
        std::uint32_t present = 0;
        for (std::size_t i = 0; i < size; ++i) FeatureKernel<Simd>::write(*positions[i], features[i]);
        for (std::size_t i = 0; i < size; ++i) present |= Layers::nonzero(features[i]);

        const Head& head = Layers::head_for(weights, *positions[0]);
        std::array<Accumulator<kWidth>, 2> accumulators{};
        std::array<Row<kWidth / 2>, kGroup> products{};
        Each<Row<kHidden>> hidden;
        for (std::size_t first = 0; first < size; first += kGroup) {
            for (std::size_t i = first; i < std::min(first + kGroup, size); ++i) {
                Accumulator<kWidth>& accumulator = accumulators[i % 2];  // a game alternates between the players
                if (std::popcount(Layers::differing_places(*positions[i], accumulator.counts)) <= kNearPlaces) {
                    Layers::update(weights.checkers, *positions[i], accumulator);
                } else {
                    add_stacks(stacks, *positions[i], accumulator);
                }
                Layers::multiply_halves(weights, accumulator.sum, features[i], present, products[i - first]);
            }
            grouped_layer(head.second, products.data(), &hidden[first]);
        }

        for (std::size_t i = 0; i < size; i += kGroup) grouped_layer(head.third, &hidden[i], &hidden[i]);
        Each<typename Layers::Logits> logits;
        for (std::size_t i = 0; i < size; ++i) logits[i] = Layers::output_layer(head, hidden[i]);
        for (std::size_t i = 0; i < size; ++i) results[i] = Layers::sigmoids(logits[i]);
    }

   private:
    using Layers = LayerKernels<Simd>;
    using Words = typename Simd::Words;
    template <typename Item>
    using Each = std::array<Item, kBatch>;

    /// Up to so many changed places, updating the last position's sum is quicker than starting from the stacks.
    static constexpr int kNearPlaces = 7;
    /// How many positions share each load of a layer's weights.
    static constexpr std::size_t kGroup = Simd::kTile * Layers::kSums / kHidden;
    static_assert(kBatch % kGroup == 0);

    static void add_stacks(const Stacks& stacks, const Position& position, Accumulator<kWidth>& accumulator) {
        accumulator.counts = {position.mover.count, position.opponent.count};
        const std::uint64_t held = Layers::differing_places(position, {});
        for (int tile = 0; tile < kWidth / Simd::kLanes; tile += Simd::kTile) {
            Words sum[Simd::kTile];
            for (Words& part : sum) part = Simd::repeat(0);
            for (std::uint64_t rest = held; rest != 0; rest &= rest - 1) {
                const int side = std::countr_zero(rest) / 32;
                const int place = std::countr_zero(rest) % 32;
                const auto& row = stacks.rows[stack_row(side, place, accumulator.counts[side][place])];
                for (int part = 0; part < Simd::kTile; ++part)
                    sum[part] = Simd::add(sum[part], Layers::load(row, tile + part));
            }
            for (int part = 0; part < Simd::kTile; ++part)
                Simd::store(&accumulator.sum[(tile + part) * Simd::kLanes], sum[part]);
        }
    }

    template <int Inputs>
    static void grouped_layer(const Dense<Inputs, kHidden>& layer, const Row<Inputs>* inputs, Row<kHidden>* outputs) {
        typename Layers::template LayerSums<kHidden> sums[kGroup];
        for (auto& sum : sums) sum = Layers::biases(layer);
        for (std::size_t pair = 0; pair < Inputs / 2; ++pair) {
            for (std::size_t i = 0; i < kGroup; ++i) {
                const Words repeated = Layers::repeat_pair(inputs[i], pair);
                for (int part = 0; part < kHidden / Layers::kSums; ++part) {
                    sums[i].part[part] =
                        Simd::fuse_pairs(sums[i].part[part], repeated, Layers::load(layer.pairs[pair], part));
                }
            }
        }
        for (std::size_t i = 0; i < kGroup; ++i) outputs[i] = Layers::activate(sums[i]);
    }
};

template <typename Simd>
constexpr Kernels make_kernels(std::string_view name) noexcept {
    return {name, &FeatureKernel<Simd>::compute, &LayerKernels<Simd>::evaluate, &BatchKernel<Simd>::evaluate,
            &LayerKernels<Simd>::score_plays};
}

}  // namespace nardy
