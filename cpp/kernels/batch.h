#pragma once

#include "kernels/layers.h"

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
        Each<Held> held;
        FeatureKernel<Simd>::compute_each(positions, features.data());
        for (std::size_t i = 0; i < size; ++i) list_stacks(*positions[i], held[i]);

        const bool race = positions[0]->is_race();
        const auto memory = std::make_unique_for_overwrite<Each<Row<kWidth / 2>>>();  // a thread's stack may be 128 KB
        auto& products = *memory;
        for (std::size_t i = size; i % kGroup != 0; ++i) products[i] = {};
        for (int first = 0; first < kWidth / 2 / kLanes; first += kTile) {
            for (std::size_t i = 0; i < size; ++i) {
                first_layer(weights, stacks, held[i], features[i], race, first, products[i]);
            }
        }

        const Head& head = Layers::head_for(weights, *positions[0]);
        Each<Row<kHidden>> hidden;
        for (std::size_t i = 0; i < size; i += kGroup) grouped_layer(head.second, &products[i], &hidden[i]);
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

    static constexpr int kLanes = Simd::kLanes;
    /// How many vectors of products the first layer makes at once.
    static constexpr int kTile = Simd::kTile / 2;
    /// How many positions share each load of a layer's weights.
    static constexpr std::size_t kGroup = Simd::kTile * Layers::kSums / kHidden;
    static_assert(kBatch % kGroup == 0);

    /// The rows of a position's stacks.
    struct Held {
        int size;
        std::array<std::uint16_t, std::size_t{2} * kCheckers> rows;
    };

    static void list_stacks(const Position& position, Held& held) {
        const auto counts = std::bit_cast<std::array<std::uint8_t, 2 * sizeof(Counts)>>(
            std::array{position.mover.count, position.opponent.count});
        int size = 0;
        for (std::uint64_t rest = Layers::differing_places(position, {}); rest != 0; rest &= rest - 1) {
            const int place = std::countr_zero(rest);
            held.rows[size++] = static_cast<std::uint16_t>(stack_row(place, counts[place]));
        }
        held.size = size;
    }

    /// One tile of the products, from the vector `first` on.
    static void first_layer(const Weights& weights, const Stacks& stacks, const Held& held, const Features& features,
                            bool race, int first, Row<kWidth / 2>& products) {
        constexpr int kSliceParts = Stacks::kSliceProducts / kLanes;
        Words sum[2][kTile];
        for (int half = 0; half < 2; ++half) {
            for (int part = 0; part < kTile; ++part) {
                sum[half][part] = Layers::load(weights.bias, half * kWidth / 2 / kLanes + first + part);
            }
        }
        const Stacks::Factors* slice = &stacks.rows[first / kSliceParts * Stacks::kRows];
        const int within = kTile < kSliceParts ? first % kSliceParts : 0;
        for (int index = 0; index < held.size; ++index) {
            const Stacks::Factors* row = slice + held.rows[index];
            for (int part = 0; part < kTile; ++part) {
                for (int half = 0; half < 2; ++half) {
                    const auto& factors = row[part / kSliceParts * Stacks::kRows][half];
                    sum[half][part] = Simd::add(sum[half][part], Layers::load(factors, within + part % kSliceParts));
                }
            }
        }
        if (race) {
            for (const int feature : FeatureKernel<Simd>::kRaceFeatures) {
                Layers::add_feature(weights, features, feature, first, sum[0]);
            }
        } else {
            for (int feature = 0; feature < kFeatures; ++feature) {
                Layers::add_feature(weights, features, feature, first, sum[0]);
            }
        }
        for (int part = 0; part < kTile; ++part) {
            Simd::store(&products[(first + part) * kLanes], Layers::product(sum[0][part], sum[1][part]));
        }
    }

    template <int Inputs>
    static void grouped_layer(const Dense<Inputs, kHidden>& layer, const Row<Inputs>* inputs, Row<kHidden>* outputs) {
        typename Layers::template LayerSums<kHidden> sums[kGroup];
        for (auto& sum : sums) sum = Layers::biases(layer);
        for (std::size_t pair = 0; pair < Inputs / 2; ++pair) {
            Words repeated[kGroup];
            for (std::size_t i = 0; i < kGroup; ++i) repeated[i] = Layers::repeat_pair(inputs[i], pair);
            for (int part = 0; part < kHidden / Layers::kSums; ++part) {
                const Words shared = Layers::load(layer.pairs[pair], part);
                for (std::size_t i = 0; i < kGroup; ++i) {
                    sums[i].part[part] = Simd::fuse_pairs(sums[i].part[part], repeated[i], shared);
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
