#pragma once

#include "kernels/chain.h"
#include "kernels/cube.h"
#include "kernels/layers.h"
#include "kernels/pruner.h"

namespace nardy {

/// A gated network for many positions, with the bits that LayerKernels gives for each.
///
/// Zeros are multiplied like the rest: that costs less here than mispredicting where they are.
template <typename Simd>
class BatchKernel : LayerKernels<Simd> {
   public:
    static void evaluate(const Weights& weights, const Stacks& stacks, std::span<const Position* const> positions,
                         Outputs* results) {
        if (positions.empty()) return;
        const Shape& shape = weights.shape;
        const std::size_t size = positions.size();
        Each<Features> features;
        Each<StackRows> occupied;
        FeatureKernel<Simd>::compute_each(positions, features.data());
        for (std::size_t i = 0; i < size; ++i) list_stacks(*positions[i], occupied[i]);

        const bool race = positions[0]->is_race();
        const std::size_t padded = (size + kGroup - 1) / kGroup * kGroup;
        Matrix products(padded, shape.products);
        std::ranges::fill(products.numbers().subspan(size * shape.products), 0);
        for (int first = 0; first < shape.products; first += kTile * kLanes) {
            for (std::size_t i = 0; i < size; ++i) {
                first_layer(weights, stacks, occupied[i], features[i], race, first, products[i]);
            }
        }

        const Head& head = weights.heads[shape.head_of(*positions[0])];
        Matrix sums(padded, shape.hidden);
        Matrix hidden(padded, shape.hidden);
        Matrix inputs(padded, shape.hidden);
        grouped_layer(head.second, products, false, sums, hidden);
        for (const Dense& layer : head.middle) {
            std::swap(inputs, hidden);
            grouped_layer(layer, inputs, shape.is_residual(), sums, hidden);
        }
        Each<typename Layers::Logits> logits;
        for (std::size_t i = 0; i < size; ++i) logits[i] = Layers::output_layer(head.output, hidden[i]);
        for (std::size_t i = 0; i < size; ++i) results[i] = Layers::to_outputs(logits[i]);
    }

   private:
    using First = FirstLayer<Simd>;
    using Layers = LayerKernels<Simd>;
    using Words = typename Simd::Words;
    template <typename Item>
    using Each = std::array<Item, kBatch>;

    static constexpr int kLanes = Simd::kLanes;
    /// How many vectors of products the first layer makes at once.
    static constexpr int kTile = std::min(Simd::kTile / 2, Shape::kBlock / kLanes);
    /// How many positions share each load of a layer's weights.
    static constexpr std::size_t kGroup = Simd::kTile * Layers::kSums / Shape::kHiddenBlock;

    struct StackRows {
        int size;
        std::array<std::uint16_t, std::size_t{2} * kCheckers> rows;
    };

    static void list_stacks(const Position& position, StackRows& occupied) {
        const auto counts = std::bit_cast<std::array<std::uint8_t, 2 * sizeof(Counts)>>(
            std::array{position.mover.count, position.opponent.count});
        int size = 0;
        for (std::uint64_t rest = First::differing_places(position, {}); rest != 0; rest &= rest - 1) {
            const int place = std::countr_zero(rest);
            occupied.rows[size++] = static_cast<std::uint16_t>(stack_row(place, counts[place]));
        }
        occupied.size = size;
    }

    /// One tile of the products, from `first` on.
    static void first_layer(const Weights& weights, const Stacks& stacks, const StackRows& occupied,
                            const Features& features, bool race, int first, std::int16_t* products) {
        constexpr int kSlice = Stacks::kSliceProducts;
        constexpr int kSliceParts = kSlice / kLanes;
        Words sum[2][kTile];
        for (int half = 0; half < 2; ++half) {
            const std::int16_t* bias = weights.bias[0] + half * weights.shape.products + first;
            for (int part = 0; part < kTile; ++part) sum[half][part] = First::load(bias, part);
        }
        for (int index = 0; index < occupied.size; ++index) {
            const int offset = occupied.rows[index] * 2 * kSlice + first % kSlice;
            for (int part = 0; part < kTile; ++part) {
                const std::int16_t* row = stacks.slice(first / kSlice + part / kSliceParts) + offset;
                for (int half = 0; half < 2; ++half) {
                    sum[half][part] = Simd::add(sum[half][part], First::load(row + half * kSlice, part % kSliceParts));
                }
            }
        }
        const auto add = [&](int feature) {
            First::add_feature(weights.features[feature] + first, features[feature], sum[0]);
        };
        if (first < weights.shape.featured && race) {
            for (const int feature : FeatureKernel<Simd>::kRaceFeatures) add(feature);
        } else if (first < weights.shape.featured) {
            for (int feature = 0; feature < kFeatures; ++feature) add(feature);
        }
        for (int part = 0; part < kTile; ++part) {
            Simd::store(products + first + part * kLanes, First::product(sum[0][part], sum[1][part]));
        }
    }

    static void grouped_layer(const Dense& layer, const Matrix& inputs, bool residual, Matrix& sums, Matrix& hidden) {
        for (int first = 0; first < hidden.width(); first += Shape::kHiddenBlock) {
            for (std::size_t row = 0; row < static_cast<std::size_t>(inputs.rows()); row += kGroup) {
                typename Layers::template Tile<Shape::kHiddenBlock> tiles[kGroup];
                for (auto& tile : tiles) tile.start(layer, first);
                for (int pair = 0; pair < layer.pairs.rows(); ++pair) {
                    Words repeated[kGroup];
                    for (std::size_t i = 0; i < kGroup; ++i) repeated[i] = Layers::repeat_pair(inputs[row + i], pair);
                    for (int part = 0; part < Shape::kHiddenBlock / Layers::kSums; ++part) {
                        const Words shared = First::load(layer.pairs[pair] + 2 * first, part);
                        for (std::size_t i = 0; i < kGroup; ++i) {
                            tiles[i].part[part] = Simd::fuse_pairs(tiles[i].part[part], repeated[i], shared);
                        }
                    }
                }
                for (std::size_t i = 0; i < kGroup; ++i) {
                    tiles[i].activate(residual, sums[row + i] + first, hidden[row + i] + first);
                }
            }
        }
    }
};

template <typename Simd>
constexpr Kernels make_kernels(std::string_view name) noexcept {
    return {name,
            &FeatureKernel<Simd>::compute,
            &LayerKernels<Simd>::evaluate,
            &ChainKernel<Simd>::evaluate,
            &BatchKernel<Simd>::evaluate,
            &score_plays<Simd>,
            CubeKernel<Simd>::kernels()};
}

}  // namespace nardy
