#pragma once

#include <array>

#include "board/position.h"
#include "cube/cubeful.h"

// Rick Janowski's formula for the cube, carried over to any stakes. docs/engine.md works through a position.
namespace nardy {

/// The cube in a game whose chances change without jumps, so that every double comes at the perfect moment. It keeps a
/// reference to the stakes.
class LiveCube {
   public:
    /// `player` is on roll.
    LiveCube(const Probabilities& chances, const Stakes& stakes, int player);

    /// What the cube adds to the equity of a dead one.
    [[nodiscard]] ByOwner gains(int level) const;
    /// The chance of winning at which a player's double is as well passed as taken. It is 1 if there is no double.
    [[nodiscard]] float cash_point(int player, int level) const;

   private:
    /// What a player's wins are worth on average, with their share of gammons and backgammons.
    [[nodiscard]] float mean_win(int player, int level) const;
    [[nodiscard]] float cash_point_below_a_limit(int player, int level) const;

    const Stakes& stakes_;
    int player_;
    float win_;
    /// These three are by player, and the last is first by level.
    std::array<float, 2> gammon_share_;
    std::array<float, 2> backgammon_share_;
    std::array<std::array<float, 2>, Stakes::kMostLevels> cash_points_;
};

/// The cube in a real game, where doubles come too early or too late: a share of a live cube's gain, corrected by what
/// that share misses for money. It keeps a reference to the stakes.
class CubeFormula {
   public:
    /// `player` is on roll, and the game must not be over.
    CubeFormula(const Position& position, const Assessment& assessment, const Stakes& stakes, int player);

    /// What the cube adds to the equity of a dead one.
    [[nodiscard]] ByOwner gains(int level) const;

    /// Whether a double by the opponent cannot raise the mover's win, as when the mover needs no more points.
    [[nodiscard]] bool is_opponents_double_free(int level) const;

    /// The equities, from the `gains` at this level and the equity of a `dead` cube. `dead_if_doubled` is the same for
    /// the next level, and counts only where the opponent's double is free.
    [[nodiscard]] ByOwner equities(int level, const ByOwner& gains, float dead, float dead_if_doubled) const;

    [[nodiscard]] const LiveCube& live() const { return live_; }
    /// The assessment's equities for money, less the formula's. They are zero if it has none.
    [[nodiscard]] const ByOwner& missed_for_money() const { return missed_for_money_; }

   private:
    const Stakes& stakes_;
    int player_;
    float efficiency_;
    LiveCube live_;
    ByOwner live_gains_for_money_{};
    ByOwner missed_for_money_{};
};

}  // namespace nardy
