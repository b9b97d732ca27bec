#pragma once

#include <cstdint>
#include <vector>

#include "rollout/dice_stream.h"
#include "rollout/sums.h"
#include "search/ranking.h"
#include "search/searcher.h"

namespace nardy {

/// A trial that is still going after this many turns is scored by the evaluator. Some positions never end.
constexpr int kLongestTrial = 2000;

struct RolloutSettings {
    std::uint64_t seed = 0;
    int plies = 0;
    int cube_plies = 0;
    int most_turns = kLongestTrial;
    bool variance_reduction = true;
    bool stop_at_database = true;
    bool no_opening_double = false;
};

/// Where the trials of one candidate begin.
struct Start {
    Position position;
    CubeState cube;
    /// False when the candidate is itself the decision not to double.
    bool may_double = true;
};

/// Plays trials, for one thread. It keeps references to its arguments.
class TrialPlayer {
   public:
    TrialPlayer(const Model& model, Rules rules, const Stakes& stakes, const RolloutSettings& settings,
                const StopFlag& stop);

    Outcome play(const Start& start, const DiceStream& dice);

   private:
    /// The 0-ply choices of one position, for as many rolls as have been asked for.
    struct Turn {
        std::uint64_t key = 0;
        Role measurer = Role::Scout;  ///< of luck
        std::uint32_t known = 0;
        std::uint32_t judged = 0;
        std::array<Choice, kDistinctRolls> choices;  ///< the measurer's, where `known`
        std::array<Play, kDistinctRolls> plays;      ///< the judge's, where `judged`
    };

    /// A value for player 0, summed in doubles.
    struct Total {
        std::array<double, kQuantities> values{};

        void add(const Value& value, int player, double weight);
    };

    [[nodiscard]] bool is_settled(const Position& position, CubeState cube) const;
    Turn& turn_of(const Position& position, CubeState cube, int turn);
    const Choice& choice_of(Turn& choices, const Position& position, Roll roll, CubeState cube);
    Play play_of(Turn& choices, const Position& position, Roll roll, CubeState cube);
    Play take_turn(const Position& position, CubeState cube, int turn, Roll roll, Total& total);
    Total play_out(const Start& start, const DiceStream& dice);

    const Stakes& stakes_;
    const RolloutSettings& settings_;
    const StopFlag& stop_;
    Searcher searcher_;
    std::vector<RankedPlay> ranking_;
    std::vector<Turn> early_turns_;
    Turn late_turn_;
};

}  // namespace nardy
