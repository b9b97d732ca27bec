#pragma once

#include <array>
#include <cstdint>

#include "board/plays.h"
#include "eval/probabilities.h"
#include "kernels/kernels.h"
#include "network/network.h"

namespace nardy {

/// A network and the kernels that run it. Threads may share one.
struct Model {
    Network network;
    const Kernels* kernels;
};

/// How many plays survive pruning: the best `most`, of those that score within `margin` of the top.
struct Breadth {
    float margin;
    int most;
};

/// The plays of one roll that deserve the main network, the most promising first.
struct Shortlist {
    static constexpr int kCapacity = 32;

    int size = 0;
    std::array<Play, kCapacity> plays;

    [[nodiscard]] const Play* begin() const { return plays.data(); }
    [[nodiscard]] const Play* end() const { return plays.data() + size; }
};

/// Static evaluation, for one thread. Its state only saves work: answers do not depend on earlier calls.
///
/// `turn` counts turns from any fixed point. It picks the accumulators that last saw the same player on roll.
class Evaluator {
   public:
    Evaluator(const Model& model, Rules rules)
        : weights_(model.network.weights()), stacks_(model.network.stacks()), kernels_(*model.kernels), rules_(rules) {}

    [[nodiscard]] Rules rules() const { return rules_; }

    /// From the final result, the bear-off databases or the network, whichever applies.
    Probabilities evaluate(const Position& position, int turn = 0);

    /// The same for up to kBatch positions, and faster.
    void evaluate_batch(std::span<const Position> positions, Probabilities* results);

    /// Never empty: a blocked roll has the empty play. In a bear-off every play is kept, as they are cheap to judge.
    Shortlist shortlist(const Position& position, Roll roll, Breadth breadth, int turn = 0);

   private:
    const Weights& weights_;
    const Stacks& stacks_;
    const Kernels& kernels_;
    Rules rules_;
    std::array<Accumulator<kWidth>, 2> accumulators_{};
    std::array<Accumulator<kPrunerWidth>, 2> pruner_accumulators_{};
    PlayList plays_;
    std::array<std::int32_t, kMostPlays> scores_;
};

}  // namespace nardy
