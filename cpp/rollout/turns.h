#pragma once

#include <array>
#include <optional>

#include "eval/bearoff.h"
#include "rollout/dice_stream.h"
#include "search/choice.h"

// The rules of a trial, whatever plays it.
namespace nardy {

/// This number must rise with every change that makes any trial come out differently with the same network, so that
/// checkpoints and clusters never mix trials that were played in different ways.
constexpr int kPlayVersion = 3;

/// A trial that is still going after this many turns is scored by the evaluator.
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

/// The equity, then the five probabilities.
constexpr int kQuantities = 6;

/// A trial's value for player 0.
struct Total {
    std::array<double, kQuantities> values{};
    /// 1 if the evaluator scored the trial because it ran out of turns, and otherwise 0. It is a double so that a
    /// Total is a plain row of numbers in the GPU's arrays.
    double was_cut = 0;

    void add(const Value& value, int player, double weight) {
        const auto [chances, equity] = player == 0 ? value : value.flipped();
        const std::array<float, kQuantities> parts{equity,
                                                   chances.win,
                                                   chances.win_gammon,
                                                   chances.win_backgammon,
                                                   chances.lose_gammon,
                                                   chances.lose_backgammon};
        for (int index = 0; index < kQuantities; ++index) values[index] += weight * parts[index];
    }

    /// The roll that came is valued exactly as the others are, so luck averages to zero however poor the values.
    template <typename ValueOf>
    void subtract_luck(Roll roll, bool no_double, int player, ValueOf value_of) {
        for (const Roll other : kRolls) {
            if (no_double && other.is_double()) continue;
            add(value_of(other), player, static_cast<double>(other.ways()) / first_throws(no_double));
        }
        add(value_of(roll), player, -1);
    }
};

/// A trial solves a bear-off only if it gets there within this many turns. Trials that get there later are spread over
/// so many bear-offs that solving them all would cost far more than it changes.
constexpr int kTurnsToSolveBearoffs = 6;

/// Whether the databases hold the value of a bear-off with this cube.
inline bool is_in_the_databases(const Position& position, const Stakes& stakes, CubeState cube) {
    return stakes.is_dead(cube) ? is_bearoff(position)
                                : is_exact_bearoff(position) && stakes.is_unlimited(cube.level + 1);
}

/// Whether the rest of a trial is known without playing it.
inline bool is_settled(const Position& position, const Stakes& stakes, CubeState cube, int turn,
                       bool stop_at_database) {
    if (position.is_over()) return true;
    if (!stop_at_database) return false;
    return is_small_ending(position) || is_in_the_databases(position, stakes, cube) ||
           (is_exact_bearoff(position) && turn <= kTurnsToSolveBearoffs);
}

/// The cube after the best action and the best answer; none if that is a pass.
inline std::optional<CubeState> after_action(const CubeEquities& equities, const Stakes& stakes, CubeState cube) {
    if (equities.doubled() <= equities.no_double) return cube;
    if (equities.double_pass < equities.double_take) return std::nullopt;
    return stakes.is_beavered(equities.double_take, cube.level) ? cube.doubled().doubled() : cube.doubled();
}

}  // namespace nardy
