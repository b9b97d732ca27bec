#pragma once

#include <cstdint>
#include <vector>

#include "eval/evaluator.h"
#include "training/samples.h"

namespace nardy {

struct Samples {
    std::vector<ValueSample> values;
    std::vector<RankingSample> rankings;
};

/// The scout plays whole games for money until there are at least `count` value samples. The judge labels those, and
/// the scout ranks the plays for the pruner.
Samples judged_self_play(const Model& model, std::uint64_t seed, std::size_t count);

}  // namespace nardy
