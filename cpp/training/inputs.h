#pragma once

#include <span>

#include "kernels/kernels.h"
#include "training/self_play.h"

// The engine's inputs as rows of floats, for the trainer. Each function overwrites the whole of its output.
namespace nardy {

constexpr int kInputs = kCheckerRows + kFeatures;

/// How often each checker row is used, then the features.
void write_inputs(const Position& position, const Kernels& kernels, std::span<float, kInputs> out);

/// How often each checker row is used.
void write_checker_inputs(const Position& position, std::span<float, kCheckerRows> out);

/// What `play` adds to the checker inputs of `position`. Throws Error if it moves a checker that is not there.
void write_change_inputs(Position position, Play play, std::span<float, kCheckerRows> out);

}  // namespace nardy
