#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "network/shape.h"

// The cube network, which corrects the formula for the cube at any stakes. Its sizes are fixed, so that its weights
// are one plain struct in the file, in memory and on a GPU. Its scales are those of the other networks' later layers.
namespace nardy {

constexpr int kCubeInputs = 40;
constexpr int kCubeFirstUnits = 96;
constexpr int kCubeSecondUnits = 32;
/// The first five outputs shift the chances. The other three shift the equity with the cube centred, the mover's and
/// the opponent's.
constexpr int kCubeOutputs = 8;

/// Each input is kept within this distance of zero.
constexpr int kMostCubeInput = 4;

using CubeInputs = std::array<float, kCubeInputs>;
using CubeOutputs = std::array<float, kCubeOutputs>;

/// What the checkers add to the first layer's sums. It is the same at every value of the cube.
struct alignas(64) CheckerSums : std::array<std::int16_t, kCubeFirstUnits> {};

template <int Inputs, int Units>
struct CubeLayer {
    /// Row p holds, for each unit in turn, its weights for inputs 2p and 2p + 1.
    std::array<std::array<std::int16_t, std::size_t{2} * Units>, Inputs / 2> pairs;
    std::array<std::int32_t, Units> bias;
};

struct alignas(64) CubeWeights {
    std::array<CheckerSums, kCheckerRows> checkers;
    CubeLayer<kCubeInputs, kCubeFirstUnits> first;
    CubeLayer<kCubeFirstUnits, kCubeSecondUnits> second;
    CubeLayer<kCubeSecondUnits, Outputs::kPadded> output;
};

/// The code that runs a cube network, for one instruction set.
struct CubeKernels {
    void (*sum_checkers)(const CubeWeights& weights, const Position& position, CheckerSums& sums);
    CubeOutputs (*run)(const CubeWeights& weights, const CheckerSums& checkers, const CubeInputs& inputs);
};

/// A cube network that is ready to run. `weights` is null for a network file that has none.
struct CubeNetwork {
    const CubeWeights* weights = nullptr;
    CubeKernels kernels{};
};

}  // namespace nardy
