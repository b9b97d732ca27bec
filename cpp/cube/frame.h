#pragma once

#include <array>
#include <tuple>

#include "board/rules.h"
#include "cube/match_values.h"
#include "diagram/diagram.h"

// The rules of scoring and doubling, for C and for the loops over rows and games, which cannot ask Python.
namespace nardy {

struct GameRules {
    Rules checkers = {};
    int max_cube = 1024;
    bool jacoby = false;
    bool beavers = false;
    bool crawford = true;
    /// The winner of the opening throw rolls again, so a game may begin with a double.
    bool opening_reroll = false;

    bool operator==(const GameRules&) const = default;
    [[nodiscard]] auto key() const {
        return std::tuple(checkers.hit_and_hide, checkers.backgammon_on_bar_only, max_cube, jacoby, beavers, crawford,
                          opening_reroll);
    }
};

/// All that bears on a decision besides the checkers and the dice, seen by the player on roll.
struct Frame {
    /// The points that each player needs; zeros for money.
    std::array<int, 2> away{};
    int cube = 1;
    Owner owner = Owner::Centre;
    /// This is the Crawford game.
    bool crawford = false;
    GameRules rules = {};

    /// `rules` supplies what the diagram leaves open. Throws Error for a situation that cannot arise.
    static Frame of(const Diagram& diagram, const GameRules& rules);

    [[nodiscard]] bool is_match() const { return away[0] > 0; }
    /// Without `cubeful` nobody doubles, and the Jacoby rule is off. The terms keep a reference to the table.
    [[nodiscard]] Terms terms(const MatchEquities& table, bool cubeful) const;

    bool operator==(const Frame&) const = default;
    /// For sorting. A default <=> would need more than the libraries of CUDA and of Clang 16 have.
    [[nodiscard]] auto key() const { return std::tuple(away[0], away[1], cube, owner, crawford, rules.key()); }
    bool operator<(const Frame& other) const { return key() < other.key(); }
};

}  // namespace nardy
