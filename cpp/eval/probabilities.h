#pragma once

#include <algorithm>
#include <array>

#include "board/position.h"

namespace nardy {

/// The nearest possible chances, in the order of Probabilities, to an estimate that may have strayed.
template <typename Number>
constexpr std::array<Number, 5> possible_chances(const std::array<Number, 5>& estimate) {
    const auto at_most = [&](int index, Number most) { return std::clamp(estimate[index], Number{0}, most); };
    const Number wins = at_most(0, 1);
    const Number gammons = at_most(1, wins);
    const Number lost_gammons = at_most(3, 1 - wins);
    return {wins, gammons, at_most(2, gammons), lost_gammons, at_most(4, lost_gammons)};
}

/// Cumulative chances of the player on roll: `win` includes `win_gammon`, which includes `win_backgammon`.
struct Probabilities {
    float win = 0;
    float win_gammon = 0;
    float win_backgammon = 0;
    float lose_gammon = 0;
    float lose_backgammon = 0;

    static constexpr Probabilities certain_win(int size) {
        return {1, size > 1 ? 1.F : 0.F, size > 2 ? 1.F : 0.F, 0, 0};
    }

    /// The same chances, seen by the other player.
    [[nodiscard]] constexpr Probabilities flipped() const {
        return {1 - win, lose_gammon, lose_backgammon, win_gammon, win_backgammon};
    }
    /// Points a game for money, without a cube.
    [[nodiscard]] constexpr float equity() const {
        return (2 * win - 1) + (win_gammon - lose_gammon) + (win_backgammon - lose_backgammon);
    }
    constexpr void add(const Probabilities& other, float weight) {
        win += weight * other.win;
        win_gammon += weight * other.win_gammon;
        win_backgammon += weight * other.win_backgammon;
        lose_gammon += weight * other.lose_gammon;
        lose_backgammon += weight * other.lose_backgammon;
    }
    [[nodiscard]] constexpr Probabilities repaired() const {
        const auto p = possible_chances(std::array{win, win_gammon, win_backgammon, lose_gammon, lose_backgammon});
        return {p[0], p[1], p[2], p[3], p[4]};
    }
    /// Divides rather than multiplies, so that the mean of certainties is exactly 1.
    [[nodiscard]] constexpr Probabilities divided_by(float total) const {
        return {win / total, win_gammon / total, win_backgammon / total, lose_gammon / total, lose_backgammon / total};
    }
};

/// The result of a finished game.
constexpr Probabilities final_result(const Position& position, Rules rules) {
    if (position.mover.occupied == 0) return Probabilities::certain_win(size_of_loss(position.opponent, rules));
    return Probabilities::certain_win(size_of_loss(position.mover, rules)).flipped();
}

}  // namespace nardy
