#pragma once

#include <array>

#include "cube/match_equities.h"

// Turns points into equities, per unit of the present cube. Player 0 is the one on roll.
namespace nardy {

/// What points are worth at one score: a single win is +1, and a single loss -1. It keeps a reference to the table.
class MatchValues {
   public:
    /// Throws Error if the table gives a win no more than a loss.
    MatchValues(const MatchEquities& table, std::array<int, 2> away, int cube, bool crawford_rule);

    [[nodiscard]] double of_winning(int player, int points) const;
    /// Player 0's chance of winning the match at this equity.
    [[nodiscard]] double winning_chance(double equity) const;

   private:
    /// All is worked out for the trailer, whose small chances are precise.
    [[nodiscard]] double trailer_chance(int gain) const;

    const MatchEquities* table_;
    int trailer_;
    int away_;
    int leader_away_;
    bool after_crawford_;
    double won_;
    double lost_;
};

}  // namespace nardy
