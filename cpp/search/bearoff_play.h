#pragma once

#include "eval/output_reader.h"
#include "search/choice.h"

// In a bear-off the chances are known far more precisely than what the cube adds, so they alone choose the play.
namespace nardy {

/// True in a bear-off, unless 0-ply knows the cube's part exactly too.
inline bool is_played_by_chances(const Position& position, const Stakes& stakes, CubeState cube) {
    if (!is_bearoff(position) || is_small_ending(position)) return false;
    return !is_exact_bearoff(position) || !stakes.is_unlimited(cube.level + 1);
}

/// The same choice, valued as if the cube were dead.
inline Choice with_dead_cube(Choice choice, const Stakes& stakes, CubeState cube) {
    choice.value.equity = dead_cube_equity(choice.value.chances, stakes, cube);
    return choice;
}

/// The best of `count` plays in such a bear-off, where `play_at(index)` gives each.
template <typename PlayAt>
Play best_by_chances(const Position& position, int count, PlayAt play_at, const Stakes& stakes, CubeState cube) {
    Choice best;
    for (int index = 0; index < count; ++index) {
        const Position result = after(position, play_at(index));
        // No backgammon is possible, so the rules make no difference.
        const Probabilities reply = result.is_over() ? final_result(result, {}) : bearoff_probabilities(result);
        const Choice choice =
            with_dead_cube({play_at(index), {reply.flipped()}, result.opponent.count[kOff], {}}, stakes, cube);
        if (index == 0 || choice.beats(best)) best = choice;
    }
    return best.play;
}

}  // namespace nardy
