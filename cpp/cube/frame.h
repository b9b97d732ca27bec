#pragma once

#include <array>
#include <compare>
#include <utility>

#include "board/rules.h"
#include "cube/match_values.h"
#include "diagram/diagram.h"

// The rules of scoring and doubling, for C and for the loops over rows and games, which cannot ask Python.
namespace nardy {

/// Not beside Rules, as CUDA's library has no orderings.
inline std::strong_ordering operator<=>(Rules a, Rules b) {
    return std::pair(a.hit_and_hide, a.backgammon_on_bar_only) <=> std::pair(b.hit_and_hide, b.backgammon_on_bar_only);
}

struct GameRules {
    Rules checkers = {};
    int max_cube = 1024;
    bool jacoby = false;
    bool beavers = false;
    bool crawford = true;
    /// The winner of the opening throw rolls again, so a game may begin with a double.
    bool opening_reroll = false;

    auto operator<=>(const GameRules&) const = default;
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

    auto operator<=>(const Frame&) const = default;
};

}  // namespace nardy
