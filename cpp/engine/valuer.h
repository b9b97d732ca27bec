#pragma once

#include <array>

#include "cube/scoring.h"
#include "engine/answers.h"

namespace nardy {

/// Finishes answers: from the few numbers that a search, a rollout or a file gives, it works out all that follows at
/// one score and cube. It needs no network, and keeps a reference to the match equity table.
class Valuer {
   public:
    /// Throws Error for a score beyond the table.
    Valuer(const Conditions& conditions, const MatchEquities& table);

    [[nodiscard]] Evaluation evaluation(const Chances& chances, double equity, int depth) const;
    [[nodiscard]] CubeDecision cube_decision(const Chances& chances, const CubeEquitiesIn<double>& equities,
                                             CubeAction action, int depth) const;
    /// The same from two equities alone. `plain_take` is that of double/take if nobody beavers.
    [[nodiscard]] CubeDecision cube_decision(const Position& position, const Chances& chances, double no_double,
                                             double plain_take, int depth) const;

    /// The action alone. Here `double_take` already allows for any beaver.
    [[nodiscard]] CubeAction cube_action(const Position& position, double no_double, double double_take) const;

    /// What an equity of 1 is worth: in the chance of winning the match, or for money in points.
    [[nodiscard]] double stake() const;
    /// The mover's chance of winning the match at this equity. It is empty for money.
    [[nodiscard]] std::optional<double> match_winning_chance(double equity) const;
    /// The equity to `player` of winning a single game (a `size` of 1), a gammon or a backgammon now.
    [[nodiscard]] double worth(int player, int size) const { return cubeful_.worth(player, size, 0); }
    [[nodiscard]] ScoreValues score_values() const;

   private:
    /// What each size of win is worth to one player if the cube is dead.
    struct Worths {
        double single;
        double gammon;
        double backgammon;

        [[nodiscard]] double expected(double wins, double gammons, double backgammons) const {
            return single * (wins - gammons) + gammon * (gammons - backgammons) + backgammon * backgammons;
        }
    };

    [[nodiscard]] std::optional<double> take_point(int taker, int level, bool is_live) const;
    [[nodiscard]] double value_of_size(int player, int size, int level) const;

    Conditions conditions_;
    Scoring cubeful_;
    /// The mover's, and the opponent's.
    std::array<Worths, 2> cubeless_{};
};

}  // namespace nardy
