#pragma once

#include <array>
#include <optional>

#include "cube/match_equities.h"
#include "cube/stakes.h"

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

/// What each size of win is worth to each player if the cube stays as it is.
struct Worths {
    std::array<std::array<double, 3>, 2> win;

    /// Player 0's, from chances in the order of Probabilities.
    [[nodiscard]] double equity(const std::array<double, 5>& chances) const;
};

/// What the rules of scoring and doubling have decided about a game.
struct Terms {
    int cube = 1;
    Owner owner = Owner::Centre;
    /// What a single game, a gammon and a backgammon score if the cube stays as it is.
    std::array<int, 3> points{1, 2, 3};
    /// Each player may double while the cube is below this.
    std::array<int, 2> cube_limit{1, 1};
    bool beavers = false;
    /// Empty for money.
    std::optional<MatchValues> match = std::nullopt;

    /// The points of a win of `size` 1 to 3 after `level` doublings.
    [[nodiscard]] int scored(int size, int level) const;
    /// Of those points, to `player`.
    [[nodiscard]] double worth(int player, int size, int level) const;
    [[nodiscard]] Worths worths() const;
    [[nodiscard]] Stakes stakes() const;
};

}  // namespace nardy
