#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "network/cube_weights.h"

namespace nardy {

/// Runs the cube network. A GPU compiles this too, with the portable vectors.
template <typename Simd>
class CubeKernel {
   public:
    static constexpr CubeKernels kernels() { return {&sum_checkers, &run}; }

   private:
    using Words = typename Simd::Words;
    static constexpr int kLanes = Simd::kLanes;
    static constexpr int kSums = kLanes / 2;

    template <int Units>
    struct Sums {
        typename Simd::Sums part[Units / kSums];

        [[nodiscard]] Words narrowed(int index) const { return Simd::narrow(part[2 * index], part[2 * index + 1]); }
    };

    template <int Inputs, int Units>
    static Sums<Units> sums_of(const CubeLayer<Inputs, Units>& layer, const std::int16_t* inputs) {
        Sums<Units> sums;
        for (int index = 0; index < Units / kSums; ++index) sums.part[index] = Simd::load(&layer.bias[index * kSums]);
        for (int pair = 0; pair < Inputs / 2; ++pair) {
            std::int32_t both = 0;
            std::memcpy(&both, inputs + 2 * pair, sizeof both);
            const Words repeated = Simd::repeat_pair(both);
            for (int index = 0; index < Units / kSums; ++index) {
                const Words weights = Simd::load(&layer.pairs[pair][index * kLanes]);
                sums.part[index] = Simd::add_pairs(sums.part[index], repeated, weights);
            }
        }
        return sums;
    }

    static void sum_checkers(const CubeWeights& weights, const Position& position, CheckerSums& sums) {
        constexpr int kParts = kCubeFirstUnits / kLanes;
        Words sum[kParts];
        for (int part = 0; part < kParts; ++part) sum[part] = Simd::repeat(0);
        const auto add = [&](int side, const Side& checkers) {
            for (Bitboard places = checkers.occupied | bit(kOff); places != 0; places &= places - 1) {
                for (int nth = checkers.count[lowest(places)]; nth > 0; --nth) {
                    const CheckerSums& row = weights.checkers[checker_row(side, lowest(places), nth)];
                    for (int part = 0; part < kParts; ++part) {
                        sum[part] = Simd::add_saturating(sum[part], Simd::load(&row[part * kLanes]));
                    }
                }
            }
        };
        add(0, position.mover);
        add(1, position.opponent);
        for (int part = 0; part < kParts; ++part) Simd::store(&sums[part * kLanes], sum[part]);
    }

    static CubeOutputs run(const CubeWeights& weights, const CheckerSums& checkers, const CubeInputs& inputs) {
        alignas(64) std::array<std::int16_t, kCubeInputs> fixed;
        for (int index = 0; index < kCubeInputs; ++index) {
            constexpr int kMost = kMostCubeInput << kActivationBits;
            const int whole = static_cast<int>(inputs[index] * (1 << kActivationBits));
            fixed[index] = static_cast<std::int16_t>(std::min(std::max(whole, -kMost), kMost));
        }

        alignas(64) std::array<std::int16_t, kCubeFirstUnits> first;
        const auto first_sums = sums_of(weights.first, fixed.data());
        for (int part = 0; part < kCubeFirstUnits / kLanes; ++part) {
            const Words sum = Simd::add_saturating(first_sums.narrowed(part), Simd::load(&checkers[part * kLanes]));
            Simd::store(&first[part * kLanes], Simd::clamp(sum, kMostHidden));
        }

        alignas(64) std::array<std::int16_t, kCubeSecondUnits> second;
        const auto second_sums = sums_of(weights.second, first.data());
        for (int part = 0; part < kCubeSecondUnits / kLanes; ++part) {
            Simd::store(&second[part * kLanes], Simd::clamp(second_sums.narrowed(part), kMostHidden));
        }

        alignas(64) std::array<std::int32_t, Outputs::kPadded> last;
        const auto last_sums = sums_of(weights.output, second.data());
        for (int part = 0; part < Outputs::kPadded / kSums; ++part) {
            Simd::store(&last[part * kSums], last_sums.part[part]);
        }
        CubeOutputs outputs;
        for (int index = 0; index < kCubeOutputs; ++index) {
            outputs[index] = static_cast<float>(last[index]) * (1.F / (1 << (kActivationBits + kDenseBits)));
        }
        return outputs;
    }
};

}  // namespace nardy
