#pragma once

#include <array>
#include <cstdint>

#include "board/plays.h"
#include "eval/assessment.h"
#include "eval/breadth.h"
#include "eval/endings.h"
#include "eval/output_reader.h"
#include "kernels/kernels.h"
#include "network/network.h"

namespace nardy {

/// A network and the kernels that run it. Threads may share one.
struct Model {
    Network network;
    const Kernels* kernels;

    [[nodiscard]] CubeNetwork cube_network() const { return {network.cube(), kernels->cube}; }
};

/// The plays of one roll that deserve a network, the most promising first.
struct Shortlist {
    static constexpr int kCapacity = Breadth::kWidest;

    int size = 0;
    std::array<Play, kCapacity> plays;

    [[nodiscard]] const Play* begin() const { return plays.data(); }
    [[nodiscard]] const Play* end() const { return plays.data() + size; }
};

/// Static evaluation, for one thread. Its state only saves work: answers do not depend on earlier calls.
/// It keeps a reference to the model.
///
/// `turn` counts turns from any fixed point. It picks the accumulators that last saw the same player on roll.
class Evaluator {
   public:
    Evaluator(const Model& model, Rules rules);

    [[nodiscard]] Rules rules() const { return rules_; }

    /// From the final result, the bear-off databases, a solved ending or the network, whichever applies.
    Probabilities evaluate(const Position& position, int turn = 0, Role role = Role::Judge);

    /// The same chances, with what is known of the cube.
    Assessment assess(const Position& position, int turn = 0, Role role = Role::Judge);

    /// What the network itself says, even of a position that could be looked up.
    Outputs outputs(const Position& position, int turn, Role role);

    /// As `evaluate` for up to kBatch positions, and faster.
    void evaluate_batch(std::span<const Position> positions, Probabilities* results);
    /// Gives what `assess` would for each of up to kBatch positions, and is faster.
    void assess_batch(std::span<const Position> positions, Assessment* results);

    /// Never empty: a blocked roll has the empty play. Where no network is needed every play is kept, as they are
    /// cheap to judge.
    Shortlist shortlist(const Position& position, Roll roll, Breadth breadth, int turn = 0);

   private:
    using Accumulators = std::array<Accumulator, 2>;

    [[nodiscard]] bool is_looked_up(const Position& position) const;
    Probabilities look_up(const Position& position);
    [[nodiscard]] bool is_assessed_by_network(const Position& position, Role role) const;
    /// Calls `use(index, outputs)` with the judge's outputs for each position for which `wanted(index)`.
    template <typename Wanted, typename Use>
    void run_batch(std::span<const Position> positions, Wanted wanted, Use use);
    [[nodiscard]] OutputReader reader(Role role) const;

    const Model& model_;
    Rules rules_;
    Accumulators scout_accumulators_;
    Accumulators judge_accumulators_;
    Accumulators pruner_accumulators_;
    EndingSolver<PlainRace> endings_;
    PlayList plays_;
    std::array<std::int32_t, kMostPlays> scores_;
};

}  // namespace nardy
