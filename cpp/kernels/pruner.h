#pragma once

#include "kernels/first_layer.h"

namespace nardy {

template <typename Simd, int Width>
class PrunerKernel {
   public:
    static void score_plays(const PrunerWeights& weights, const Position& position, Roll roll, const PlayList& plays,
                            Accumulator& accumulator, std::int32_t* scores) {
        First::template update<Width>(weights.position, position, accumulator);
        const std::int16_t* context = weights.context[pruner_context(position, roll)];
        const std::int16_t* change = weights.change[0];
        const std::int16_t* output = weights.output[0];
        Sum base;
        for (int part = 0; part < kParts; ++part) {
            base.part[part] = Simd::add_saturating(First::load(accumulator.sum[0], part), First::load(context, part));
        }
        const Bitboard blots = mirrored(position.opponent.blots());

        // Plays come in runs that differ only in their last step, so the steps before it are applied once a run.
        for (const Play *play = plays.begin(), *end = plays.end(); play != end;) {
            const Play shared = play->without_last();
            Sum run = base;
            Counts count = position.mover.count;
            Bitboard reached = 0;
            for (Play steps = shared; !steps.empty(); steps = steps.rest()) {
                const auto [from, to] = steps.first();
                run.move(change, checker_row(0, from, count[from]), checker_row(0, to, count[to] + 1));
                --count[from];
                ++count[to];
                reached |= bit(to);
            }
            do {
                const auto [from, to] = play->last();
                Sum sum = run;
                sum.move(change, checker_row(0, from, count[from]), checker_row(0, to, count[to] + 1));
                int on_bar = position.opponent.count[kBar];
                for (Bitboard hits = (reached | bit(to)) & blots; hits != 0; hits &= hits - 1) {
                    sum.move(change, checker_row(1, kBar - lowest(hits), 1), checker_row(1, kBar, ++on_bar));
                }
                *scores++ = sum.score(output);
                ++play;
            } while (play != end && play->without_last().packed == shared.packed);
        }
    }

   private:
    using First = FirstLayer<Simd>;
    static constexpr int kParts = Width / Simd::kLanes;

    struct Sum {
        typename Simd::Words part[kParts];

        void move(const std::int16_t* change, int removed, int added) {
            for (int index = 0; index < kParts; ++index) {
                const auto difference =
                    Simd::sub(First::load(change + added * Width, index), First::load(change + removed * Width, index));
                part[index] = Simd::add_saturating(part[index], difference);
            }
        }

        [[nodiscard]] std::int32_t score(const std::int16_t* output) const {
            typename Simd::Sums sums = Simd::zero_sums();
            for (int index = 0; index < kParts / 2; ++index) {
                sums = Simd::add_pairs(sums, First::product(part[index], part[index + kParts / 2]),
                                       First::load(output, index));
            }
            return Simd::total(sums);
        }
    };
};

template <typename Simd>
void score_plays(const PrunerWeights& weights, const Position& position, Roll roll, const PlayList& plays,
                 Accumulator& accumulator, std::int32_t* scores) {
    const auto kernel = weights.position.width() == kWidePruner ? &PrunerKernel<Simd, kWidePruner>::score_plays
                                                                : &PrunerKernel<Simd, kWidePruner / 2>::score_plays;
    kernel(weights, position, roll, plays, accumulator, scores);
}

}  // namespace nardy
