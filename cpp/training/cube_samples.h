#pragma once

#include <cstdint>
#include <vector>

#include "cube/learnt.h"
#include "eval/evaluator.h"

namespace nardy {

/// What the cube network should answer for one position at one value of the cube. It is all floats, so that the trainer
/// can read it as a row of numbers.
struct CubeLabel {
    CubeQuestion question;
    /// The shift that each output, times its scale, should make.
    CubeOutputs shifts;
    /// What a shift of 1 in each output is worth, in single wins. It is zero for an equity that no double can change.
    CubeOutputs prices;
};

struct CubeSample {
    Position position;
    CubeLabel label;
};

/// Plays whole games with the model's scout, each for stakes of its own, until there are at least `count` samples.
/// docs/training.md has the method.
std::vector<CubeSample> cube_self_play(const Model& model, std::uint64_t seed, std::size_t count);

}  // namespace nardy
