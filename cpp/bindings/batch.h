#pragma once

#include "bindings/bindings.h"
#include "eval/evaluator.h"

namespace nardy::bindings {

/// Five probabilities for each board of an integer array with the shape (N, 2, 25).
Array<float> evaluate_batch(const Model& model, const py::array& boards, int threads);

}  // namespace nardy::bindings
