#pragma once

#include "network/cube_weights.h"
#include "network/weights.h"

// Proofs, from the weights alone, that no position can overflow an integer in the kernels.
namespace nardy {

bool cannot_overflow(const Weights& weights);
bool cannot_overflow(const PrunerWeights& weights);
bool cannot_overflow(const CubeWeights& weights);

}  // namespace nardy
