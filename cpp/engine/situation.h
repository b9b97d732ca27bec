#pragma once

#include <array>
#include <optional>
#include <string>

#include "board/dice.h"
#include "cube/conditions.h"
#include "diagram/diagram.h"

namespace nardy {

/// A situation as a caller states it, seen by the player on roll. Nothing in it has been checked.
struct Setup {
    Board board{};
    /// Both are zero before the roll.
    std::array<int, 2> dice{};
    int cube = 1;
    Owner owner = Owner::Centre;
    /// The mover's points, and the opponent's.
    std::array<int, 2> score{};
    /// This is 0 for money.
    int match_length = 0;
    /// Whether this is the Crawford game.
    bool crawford = false;
    /// Whether the mover has doubled and awaits the answer. `cube` is still the old one.
    bool double_offered = false;
    GameRules rules = {};

    /// `rules` supplies what the diagram leaves open.
    static Setup of(const Diagram& diagram, const GameRules& rules);
    /// With the player on roll at the bottom. Throws Error for a set-up that cannot arise.
    [[nodiscard]] Diagram diagram() const;

    /// Checks all but the board. Throws Error, with a reason, for what cannot arise in a game.
    [[nodiscard]] Conditions checked_conditions() const;
};

/// Throws Error if there is no roll.
Roll roll_to_play(std::optional<Roll> roll);

/// Empty for two zeros. Throws Error for any other dice that cannot be.
inline std::optional<Roll> checked_roll(int first, int second) {
    if (first == 0 && second == 0) return std::nullopt;
    return Roll::checked(first, second);
}

/// What to tell a user whose rules have no cube at all, as an XGID may say that by mistake. It is otherwise empty.
std::string cube_warning(const Conditions& conditions);

/// A position with its dice, cube, score and rules. It has been checked, so it can arise in a game.
class Situation {
   public:
    /// Throws Error, with a reason, for a set-up that cannot arise.
    explicit Situation(const Setup& setup);

    [[nodiscard]] const Position& position() const { return position_; }
    /// This is empty before the roll.
    [[nodiscard]] std::optional<Roll> roll() const { return roll_; }
    [[nodiscard]] const Conditions& conditions() const { return conditions_; }

    [[nodiscard]] Situation with_roll(Roll roll) const;

    /// Throws IllegalAction, saying why, unless the mover may double at the start of this turn.
    void check_may_double() const;

   private:
    Position position_;
    Conditions conditions_;
    std::optional<Roll> roll_;
};

}  // namespace nardy
