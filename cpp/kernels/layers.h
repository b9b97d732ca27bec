#pragma once

#include "kernels/first_layer.h"
#include "network/features.h"

namespace nardy {

/// A gated network of any shape, for one position. Most pairs of activations are zero, and those are skipped.
template <typename Simd>
class LayerKernels {
   public:
    static Outputs evaluate(const Weights& weights, const Position& position, Accumulator& accumulator) {
        const Shape& shape = weights.shape;
        const Head& head = weights.heads[shape.head_of(position)];
        First::template update<Shape::kBlock>(weights.checkers, position, accumulator);
        Row<Shape::kMostProducts> products;
        Active active;
        multiply_halves(weights, accumulator.sum[0], FeatureKernel<Simd>::compute(position), products.data(), active);
        if (shape.hidden == Shape::kHiddenBlock) return narrow_head(head, shape, products.data(), active);

        Hidden sums;
        Hidden hidden;
        sparse_layer(head.second, products.data(), active, false, sums.data(), hidden.data());
        for (const Dense& layer : head.middle) {
            std::copy_n(hidden.begin(), shape.hidden, products.begin());
            active.size = 0;
            for (int first = 0; first < shape.hidden; first += Shape::kHiddenBlock) {
                active.template note<Shape::kHiddenBlock>(products.data(), first);
            }
            sparse_layer(layer, products.data(), active, shape.is_residual(), sums.data(), hidden.data());
        }
        return to_outputs(output_layer(head.output, hidden.data()));
    }

   protected:
    using First = FirstLayer<Simd>;
    using Words = typename Simd::Words;
    using Sums = typename Simd::Sums;
    using Hidden = Row<Shape::kMostHiddenUnits>;
    using Logits = std::array<std::int32_t, Outputs::kPadded>;
    static constexpr int kLanes = Simd::kLanes;
    static constexpr int kSums = kLanes / 2;

    /// The sums of `Size` neighbouring outputs of a layer.
    template <int Size>
    struct Tile {
        Sums part[Size / kSums];

        void start(const Dense& layer, int first) {
            for (int index = 0; index < Size / kSums; ++index)
                part[index] = Simd::load(&layer.bias[first + index * kSums]);
        }

        void add(Words pair, const std::int16_t* weights) {
            for (int index = 0; index < Size / kSums; ++index) {
                part[index] = Simd::add_pairs(part[index], pair, First::load(weights, index));
            }
        }

        [[nodiscard]] std::array<std::int32_t, Size> logits() const {
            std::array<std::int32_t, Size> all;
            for (int index = 0; index < Size / kSums; ++index) Simd::store(&all[index * kSums], part[index]);
            return all;
        }

        /// Replaces `sums`, or adds to them, and clips them into `hidden`.
        void activate(bool residual, std::int16_t* sums, std::int16_t* hidden) const {
            for (int index = 0; index < Size / kLanes; ++index) {
                Words sum = Simd::narrow(part[2 * index], part[2 * index + 1]);
                if (residual) sum = Simd::add_saturating(sum, First::load(sums, index));
                Simd::store(sums + index * kLanes, sum);
                Simd::store(hidden + index * kLanes, Simd::clamp(sum, kMostHidden));
            }
        }
    };

    static Words repeat_pair(const std::int16_t* inputs, std::ptrdiff_t pair) {
        std::int32_t both = 0;
        std::memcpy(&both, inputs + 2 * pair, sizeof both);
        return Simd::repeat_pair(both);
    }

    template <int Size>
    static Tile<Size> dense_tile(const Dense& layer, const std::int16_t* inputs, int pairs) {
        Tile<Size> tile;
        tile.start(layer, 0);
        const std::int16_t* weights = layer.pairs[0];
        for (int pair = 0; pair < pairs; ++pair) tile.add(repeat_pair(inputs, pair), weights + pair * 2 * Size);
        return tile;
    }

    static Logits output_layer(const Dense& layer, const std::int16_t* hidden) {
        return dense_tile<Outputs::kPadded>(layer, hidden, layer.pairs.rows()).logits();
    }

    /// The sigmoid is made of exactly rounded operations only, unlike std::exp, so that every machine agrees.
    static Outputs to_outputs(const Logits& logits) {
        constexpr int kUnit = 1 << (kActivationBits + kDenseBits);
        Outputs result;
        // Two loops, kept whole: otherwise GCC branches on the clamp and vectorises neither.
        Logits clamped;
#pragma GCC unroll 1
        for (std::size_t index = 0; index < result.chances.size(); ++index) {
            clamped[index] = std::min(std::max(logits[index], -16 * kUnit), 16 * kUnit);
        }
#pragma GCC unroll 1
        for (std::size_t index = 0; index < result.chances.size(); ++index) {
            const float x = static_cast<float>(clamped[index]) * (-1.F / 32 / kUnit);
            float power = 1 + x * (1 + x * (1.F / 2 + x * (1.F / 6 + x * (1.F / 24))));
            for (int squaring = 0; squaring < 5; ++squaring) power *= power;
            result.chances[index] = 1 / (1 + power);
        }
        for (std::size_t index = 0; index < result.cube.size(); ++index) {
            result.cube[index] = static_cast<float>(logits[result.chances.size() + index]) * (1.F / kUnit);
        }
        return result;
    }

    /// The numbers of the pairs of a layer's inputs that are not all zero.
    struct Active {
        int size = 0;
        std::array<std::uint16_t, Shape::kMostProducts / 2> pairs;

        /// Looks at `Size` inputs, eight pairs at a time and without a branch.
        template <int Size>
        void note(const std::int16_t* inputs, int first) {
            std::uint64_t mask = 0;
            for (int part = 0; part < Size / kLanes; ++part) {
                mask |= std::uint64_t{Simd::nonzero_pairs(First::load(inputs + first, part))} << (part * kSums);
            }
            int count = size;
            for (int pair = 0; pair < Size / 2; pair += 8, mask >>= 8) {
                std::array<std::uint16_t, 8> numbers = kSetBits[mask & 0xFF];
                for (std::uint16_t& number : numbers) number = static_cast<std::uint16_t>(number + first / 2 + pair);
                std::memcpy(&pairs[count], numbers.data(), sizeof numbers);
                count += std::popcount(mask & 0xFF);
            }
            size = count;
        }
    };

    template <int Size>
    static Tile<Size> sparse_tile(const Dense& layer, int first, const std::int16_t* inputs, const Active& active) {
        Tile<Size> tile;
        tile.start(layer, first);
        for (int index = 0; index < active.size; ++index) {
            const std::size_t pair = active.pairs[index];
            tile.add(repeat_pair(inputs, active.pairs[index]), layer.pairs[pair] + 2 * first);
        }
        return tile;
    }

   private:
    static void multiply_halves(const Weights& weights, const std::int16_t* checkers, const Features& features,
                                std::int16_t* products, Active& active) {
        constexpr int kParts = Shape::kBlock / kLanes;
        const std::uint32_t present = First::nonzero(features);
        const int half = weights.shape.products;
        const std::int16_t* bias = weights.bias[0] + half;
        for (int first = 0; first < half; first += Shape::kBlock) {
            Words sum[kParts];
            First::start_block(weights, checkers, features, present, first, sum);
            for (int part = 0; part < kParts; ++part) {
                const Words other =
                    Simd::add(First::load(checkers + half + first, part), First::load(bias + first, part));
                Simd::store(products + first + part * kLanes, First::product(sum[part], other));
            }
            active.template note<Shape::kBlock>(products, first);
        }
    }

    static void sparse_layer(const Dense& layer, const std::int16_t* inputs, const Active& active, bool residual,
                             std::int16_t* sums, std::int16_t* hidden) {
        constexpr int kWide = Simd::kTile * kSums;
        const auto outputs = static_cast<int>(layer.bias.size());
        int first = 0;
        for (; first + kWide <= outputs; first += kWide) {
            sparse_tile<kWide>(layer, first, inputs, active).activate(residual, sums + first, hidden + first);
        }
        for (; first < outputs; first += Shape::kHiddenBlock) {
            sparse_tile<Shape::kHiddenBlock>(layer, first, inputs, active)
                .activate(residual, sums + first, hidden + first);
        }
    }

    /// With so few hidden units, looking for their zeros costs more than multiplying them.
    static Outputs narrow_head(const Head& head, const Shape& shape, const std::int16_t* products,
                               const Active& active) {
        constexpr int kSize = Shape::kHiddenBlock;
        Row<kSize> sums;
        Row<kSize> hidden;
        sparse_tile<kSize>(head.second, 0, products, active).activate(false, sums.data(), hidden.data());
        for (const Dense& layer : head.middle) {
            dense_tile<kSize>(layer, hidden.data(), kSize / 2)
                .activate(shape.is_residual(), sums.data(), hidden.data());
        }
        return to_outputs(output_layer(head.output, hidden.data()));
    }
};

}  // namespace nardy
