#pragma once

#include "base/random.h"
#include "cube/stakes.h"

namespace nardy {

/// The most levels that `training_stakes` gives.
constexpr int kMostTrainingLevels = 6;

/// What a training game is played for: mostly a short match score, and otherwise a long one or money with a low limit
/// on the cube. Some scores are distorted, so that the cube network does not depend on one match equity table.
Stakes training_stakes(Random& random);

}  // namespace nardy
