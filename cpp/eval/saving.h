#pragma once

#include <algorithm>
#include <cstdint>

#include "board/plays.h"

// The pruner does not see how few rolls are left, so it is not trusted with the play that may save a gammon.
namespace nardy {

/// The mover can still lose a gammon, and the opponent may be off within four rolls without a double.
constexpr bool is_saving_a_gammon(const Position& position) {
    return position.mover.count[kOff] == 0 && position.opponent.is_home() && position.opponent.checkers_left() <= 8;
}

/// What a play does to save a backgammon, and after that to save a gammon. Each aim outweighs all that follow it.
constexpr int saving_merit(Play play) {
    constexpr int kLastSafePoint = 18;
    const auto depth = [](int place) { return std::max(place - kLastSafePoint, 0); };
    const auto quarter = [](int place) { return (place + kHomePoints - 1) / kHomePoints; };
    int merit = 0;
    for (; !play.empty(); play = play.rest()) {
        const Step step = play.first();
        merit += depth(step.from) > 0 && depth(step.to) == 0 ? 1024 : 0;
        merit += 32 * (depth(step.from) - depth(step.to));
        merit += step.to == kOff ? 5 : 0;
        merit += quarter(step.from) - quarter(step.to);
    }
    return merit;
}

/// Raises the pruner's score of the play with the most merit to `top`, so that it is kept. Among equals, the pruner's
/// favourite is raised. `play_at(index)` is the play that has `scores[index]`.
template <typename PlayAt>
void promote_the_saving_play(int count, PlayAt play_at, std::int32_t* scores, std::int32_t top) {
    int best = 0;
    int most_merit = -1;
    for (int index = 0; index < count; ++index) {
        const int merit = saving_merit(play_at(index));
        if (merit > most_merit || (merit == most_merit && scores[index] > scores[best])) {
            best = index;
            most_merit = merit;
        }
    }
    scores[best] = top;
}

}  // namespace nardy
