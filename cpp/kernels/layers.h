#pragma once

#include "kernels/common.h"
#include "network/features.h"

// Both networks, written once over a `Simd` class that wraps one instruction set (portable.cpp documents it).
namespace nardy {

template <typename Simd>
class LayerKernels {
   public:
    static Conditionals evaluate(const Weights& weights, const Position& position, Accumulator<kWidth>& accumulator) {
        update(weights.checkers, position, accumulator);
        const Head& head = head_for(weights, position);
        const Features features = FeatureKernel<Simd>::compute(position);
        Row<kWidth / 2> products;
        const Active active = multiply_halves(weights, accumulator.sum, features, products);
        const Row<kHidden> second = activate(sparse_layer(head.second, products, active));
        return sigmoids(output_layer(head, activate(dense_layer(head.third, second))));
    }

    static void score_plays(const PrunerWeights& weights, const Position& position, Roll roll, const PlayList& plays,
                            Accumulator<kPrunerWidth>& accumulator, std::int32_t* scores) {
        update(weights.position, position, accumulator);
        const auto& context = weights.context[pruner_context(position, roll)];
        PrunerSum base;
        for (int part = 0; part < kPrunerParts; ++part) {
            base.part[part] = Simd::add_saturating(load(accumulator.sum, part), load(context, part));
        }
        const Bitboard blots = mirrored(position.opponent.blots());

        // Plays come in runs that differ only in their last step, so the steps before it are applied once a run.
        for (const Play* play = plays.begin(); play != plays.end();) {
            const Play shared = play->without_last();
            PrunerSum run = base;
            Counts count = position.mover.count;
            Bitboard reached = 0;
            for (Play steps = shared; !steps.empty(); steps = steps.rest()) {
                const auto [from, to] = steps.first();
                run.move(weights, checker_row(0, from, count[from]), checker_row(0, to, count[to] + 1));
                --count[from];
                ++count[to];
                reached |= bit(to);
            }
            do {
                const auto [from, to] = play->last();
                PrunerSum sum = run;
                sum.move(weights, checker_row(0, from, count[from]), checker_row(0, to, count[to] + 1));
                int on_bar = position.opponent.count[kBar];
                for (Bitboard hits = (reached | bit(to)) & blots; hits != 0; hits &= hits - 1) {
                    sum.move(weights, checker_row(1, kBar - lowest(hits), 1), checker_row(1, kBar, ++on_bar));
                }
                *scores++ = sum.score(weights);
                ++play;
            } while (play != plays.end() && play->without_last().packed == shared.packed);
        }
    }

   protected:
    using Words = typename Simd::Words;
    using Sums = typename Simd::Sums;
    static constexpr int kLanes = Simd::kLanes;
    static constexpr int kSums = kLanes / 2;
    static constexpr int kPrunerParts = kPrunerWidth / kLanes;

    /// One bit for each pair of products that is not all zero.
    using Active = std::array<std::uint64_t, kWidth / 4 / 64>;
    using Logits = std::array<std::int32_t, std::max<std::size_t>(kSums, Conditionals{}.size())>;

    template <int Outputs>
    struct LayerSums {
        Sums part[Outputs / kSums];
    };

    template <int Width>
    static Words load(const Row<Width>& row, std::ptrdiff_t part) {
        return Simd::load(row.data() + part * kLanes);
    }

    struct PrunerSum {
        Words part[kPrunerParts];

        void move(const PrunerWeights& weights, int removed, int added) {
            for (int index = 0; index < kPrunerParts; ++index) {
                const Words change =
                    Simd::sub(load(weights.change[added], index), load(weights.change[removed], index));
                part[index] = Simd::add_saturating(part[index], change);
            }
        }

        [[nodiscard]] std::int32_t score(const PrunerWeights& weights) const {
            Sums sums = Simd::zero_sums();
            for (int index = 0; index < kPrunerParts / 2; ++index) {
                sums = Simd::add_pairs(sums, product(part[index], part[index + kPrunerParts / 2]),
                                       load(weights.output, index));
            }
            return Simd::total(sums);
        }
    };

    /// The mover's places in the low half, the opponent's in the high half.
    static std::uint64_t differing_places(const Position& position, const std::array<Counts, 2>& counts) {
        return Simd::differing_bytes(position.mover.count.data(), counts[0].data()) |
               std::uint64_t{Simd::differing_bytes(position.opponent.count.data(), counts[1].data())} << 32;
    }

    /// Sums may wrap on the way; the loader has checked that the final ones fit.
    template <int Width>
    static void update(const CheckerRows<Width>& rows, const Position& position, Accumulator<Width>& accumulator) {
        const std::array<const Counts*, 2> counts{&position.mover.count, &position.opponent.count};
        std::uint64_t changed = differing_places(position, accumulator.counts);
        if (changed == 0) return;
        if (std::popcount(changed) > kCheckers + 3) {  // starting afresh takes fewer rows
            accumulator = {};
            changed = differing_places(position, accumulator.counts);
        }

        std::array<std::array<std::uint16_t, std::size_t{2} * kCheckers>, 2> lists;  // rows to remove, rows to add
        int removals = 0;
        int additions = 0;
        for (; changed != 0; changed &= changed - 1) {
            const int side = std::countr_zero(changed) / 32;
            const int place = std::countr_zero(changed) % 32;
            const int before = accumulator.counts[side][place];
            const int now = (*counts[side])[place];
            std::uint16_t* out = now > before ? &lists[1][additions] : &lists[0][removals];
            for (int nth = std::max(now, before); nth > std::min(now, before); --nth) {
                *out++ = static_cast<std::uint16_t>(checker_row(side, place, nth));
            }
            additions += std::max(now - before, 0);
            removals += std::max(before - now, 0);
        }
        accumulator.counts = {*counts[0], *counts[1]};

        constexpr int kTile = std::min(Simd::kTile, Width / kLanes);
        for (int tile = 0; tile < Width / kLanes; tile += kTile) {
            Words sum[kTile];
            for (int part = 0; part < kTile; ++part) sum[part] = load(accumulator.sum, tile + part);
            // Every position has 30 checkers, so there are as many removals as additions, or none.
            for (int index = 0; index < removals; ++index) {
                const auto& removed = rows[lists[0][index]];
                const auto& added = rows[lists[1][index]];
                for (int part = 0; part < kTile; ++part) {
                    sum[part] = Simd::add(sum[part], Simd::sub(load(added, tile + part), load(removed, tile + part)));
                }
            }
            for (int index = removals; index < additions; ++index) {
                const auto& added = rows[lists[1][index]];
                for (int part = 0; part < kTile; ++part) sum[part] = Simd::add(sum[part], load(added, tile + part));
            }
            for (int part = 0; part < kTile; ++part) Simd::store(&accumulator.sum[(tile + part) * kLanes], sum[part]);
        }
    }

    static Words product(Words a, Words b) {
        static_assert(2 * kAccumulatorBits + 3 - 15 == kActivationBits);
        return Simd::multiply_q15(Simd::times_eight(Simd::clamp(a, kMostFactor)), Simd::clamp(b, kMostFactor));
    }

    static std::uint32_t nonzero(const Features& features) {
        std::uint32_t mask = 0;
        for (int feature = 0; feature < kFeatures; ++feature) mask |= std::uint32_t{features[feature] != 0} << feature;
        return mask;
    }

    /// Adds to the vectors from `first` on.
    template <int Tile>
    static void add_feature(const Weights& weights, const Features& features, int feature, int first,
                            Words (&sum)[Tile]) {
        const Words value = Simd::repeat(features[feature]);
        for (int part = 0; part < Tile; ++part) {
            sum[part] = Simd::add(sum[part], Simd::multiply_q15(value, load(weights.features[feature], first + part)));
        }
    }

    static Active multiply_halves(const Weights& weights, const Row<kWidth>& checkers, const Features& features,
                                  Row<kWidth / 2>& products) {
        const std::uint32_t present = nonzero(features);
        constexpr int kHalf = kWidth / 2 / kLanes;
        constexpr int kTile = std::min(Simd::kTile, kHalf);
        Active active{};
        for (int tile = 0; tile < kHalf; tile += kTile) {
            Words sum[kTile];
            for (int part = 0; part < kTile; ++part) {
                sum[part] = Simd::add(load(checkers, tile + part), load(weights.bias, tile + part));
            }
            for (std::uint32_t rest = present; rest != 0; rest &= rest - 1) {
                add_feature(weights, features, std::countr_zero(rest), tile, sum);
            }
            for (int part = 0; part < kTile; ++part) {
                const int index = tile + part;
                const Words value =
                    product(sum[part], Simd::add(load(checkers, kHalf + index), load(weights.bias, kHalf + index)));
                Simd::store(&products[index * kLanes], value);
                active[index * kSums / 64] |= std::uint64_t{Simd::nonzero_pairs(value)} << (index * kSums % 64);
            }
        }
        return active;
    }

    template <int Inputs, int Outputs>
    static LayerSums<Outputs> biases(const Dense<Inputs, Outputs>& layer) {
        LayerSums<Outputs> sums;
        for (int part = 0; part < Outputs / kSums; ++part) sums.part[part] = Simd::load(&layer.bias[part * kSums]);
        return sums;
    }

    template <int Inputs>
    static Words repeat_pair(const Row<Inputs>& inputs, std::size_t pair) {
        std::int32_t both = 0;
        std::memcpy(&both, inputs.data() + 2 * pair, sizeof both);
        return Simd::repeat_pair(both);
    }

    template <int Inputs, int Outputs>
    static void add_pair(const Dense<Inputs, Outputs>& layer, const Row<Inputs>& inputs, std::size_t pair,
                         LayerSums<Outputs>& sums) {
        const Words repeated = repeat_pair(inputs, pair);
        for (int part = 0; part < Outputs / kSums; ++part) {
            sums.part[part] = Simd::add_pairs(sums.part[part], repeated, load(layer.pairs[pair], part));
        }
    }

    static LayerSums<kHidden> sparse_layer(const Dense<kWidth / 2, kHidden>& layer, const Row<kWidth / 2>& inputs,
                                           const Active& active) {
        LayerSums<kHidden> sums = biases(layer);
        for (std::size_t word = 0; word < active.size(); ++word) {
            for (std::uint64_t pairs = active[word]; pairs != 0; pairs &= pairs - 1) {
                add_pair(layer, inputs, word * 64 + static_cast<std::size_t>(std::countr_zero(pairs)), sums);
            }
        }
        return sums;
    }

    template <int Outputs>
    static LayerSums<Outputs> dense_layer(const Dense<kHidden, Outputs>& layer, const Row<kHidden>& inputs) {
        LayerSums<Outputs> sums = biases(layer);
        for (std::size_t pair = 0; pair < kHidden / 2; ++pair) add_pair(layer, inputs, pair, sums);
        return sums;
    }

    static Row<kHidden> activate(const LayerSums<kHidden>& sums) {
        Row<kHidden> row;
        for (int part = 0; part < kHidden / kLanes; ++part) {
            const Words narrowed = Simd::narrow(sums.part[2 * part], sums.part[2 * part + 1]);
            Simd::store(&row[part * kLanes], Simd::clamp(narrowed, kMostHidden));
        }
        return row;
    }

    static const Head& head_for(const Weights& weights, const Position& position) {
        return weights.heads[position.is_race() ? 1 : 0];
    }

    static Logits output_layer(const Head& head, const Row<kHidden>& third) {
        const auto sums = dense_layer(head.output, third);
        Logits logits;
        for (int part = 0; part < std::ssize(logits) / kSums; ++part)
            Simd::store(&logits[part * kSums], sums.part[part]);
        return logits;
    }

    /// Made of exactly rounded operations only, unlike std::exp, so that every machine agrees.
    static Conditionals sigmoids(const Logits& logits) {
        constexpr int kUnit = 1 << (kActivationBits + kDenseBits);
        Conditionals result;
        // Two loops, kept whole: otherwise GCC branches on the clamp and vectorises neither.
        Logits clamped;
#pragma GCC unroll 1
        for (std::size_t index = 0; index < result.size(); ++index) {
            clamped[index] = std::min(std::max(logits[index], -16 * kUnit), 16 * kUnit);
        }
#pragma GCC unroll 1
        for (std::size_t index = 0; index < result.size(); ++index) {
            const float x = static_cast<float>(clamped[index]) * (-1.F / 32 / kUnit);
            float power = 1 + x * (1 + x * (1.F / 2 + x * (1.F / 6 + x * (1.F / 24))));
            for (int squaring = 0; squaring < 5; ++squaring) power *= power;
            result[index] = 1 / (1 + power);
        }
        return result;
    }
};

}  // namespace nardy
