#pragma once

#include <cstdint>
#include <vector>

#include "rollout/dice_stream.h"
#include "rollout/sums.h"
#include "rollout/turns.h"
#include "search/ranking.h"
#include "search/searcher.h"

namespace nardy {

/// Plays trials, for one thread. It keeps references to its arguments.
class TrialPlayer {
   public:
    TrialPlayer(const Model& model, const Rulebook& rulebook, const StopFlag& stop);

    Total play(const Start& start, const TrialDice& dice);

   private:
    /// The 0-ply choices of one position, for as many rolls as have been asked for.
    struct RollChoices {
        std::uint64_t key = 0;
        Role measurer = Role::Scout;  ///< of luck
        std::uint32_t known = 0;
        std::uint32_t judged = 0;
        std::array<Choice, kDistinctRolls> choices;  ///< the measurer's, where `known`
        std::array<Play, kDistinctRolls> plays;      ///< the judge's, where `judged`
    };

    RollChoices& choices_at(const Position& position, CubeState cube, int turn);
    const Choice& choice_of(RollChoices& choices, const Position& position, Roll roll, CubeState cube);
    Play play_of(RollChoices& choices, const Position& position, Roll roll, CubeState cube);
    Play take_turn(const Position& position, CubeState cube, int turn, Roll roll, Total& total);

    const Rulebook& rulebook_;
    const Stakes& stakes_;
    const RolloutSettings& settings_;
    const StopFlag& stop_;
    Searcher searcher_;
    std::vector<RankedPlay> ranking_;
    std::vector<RollChoices> early_choices_;
    RollChoices late_choices_;
};

}  // namespace nardy
