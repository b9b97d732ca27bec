#include "cube/match_values.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/error.h"

namespace nardy {
namespace {

/// At a hopeless score a huge cube is worth more single games than a rollout's sums can hold.
constexpr double kMostStake = 4000;

}  // namespace

MatchValues::MatchValues(const MatchEquities& table, std::array<int, 2> away, int cube, bool crawford_rule)
    : table_(&table),
      trailer_(away[0] < away[1] ? 1 : 0),
      away_(away[trailer_]),
      leader_away_(away[1 - trailer_]),
      after_crawford_(leader_away_ == 1 || !crawford_rule),
      won_(trailer_chance(cube)),
      lost_(trailer_chance(-cube)) {
    if (won_ <= lost_) {
        throw Error("the match equity table gives a win no more than a loss at " + std::to_string(away[0]) + "-away " +
                    std::to_string(away[1]) + "-away");
    }
}

double MatchValues::trailer_chance(int gain) const {
    return table_->chance(away_ - std::max(gain, 0), leader_away_ + std::min(gain, 0), after_crawford_);
}

double MatchValues::of_winning(int player, int points) const {
    const int sign = player == trailer_ ? 1 : -1;
    const double value = 2 * (trailer_chance(sign * points) - lost_) / (won_ - lost_) - 1;
    return std::clamp(sign * value, -kMostStake, kMostStake);
}

double MatchValues::winning_chance(double equity) const {
    const double lost = trailer_ == 0 ? lost_ : 1 - won_;
    const double won = trailer_ == 0 ? won_ : 1 - lost_;
    return std::clamp(lost + (equity + 1) / 2 * (won - lost), 0.0, 1.0);
}

double Worths::equity(const std::array<double, 5>& chances) const {
    const auto expected = [&](int player, double wins, double gammons, double backgammons) {
        return win[player][0] * (wins - gammons) + win[player][1] * (gammons - backgammons) +
               win[player][2] * backgammons;
    };
    return expected(0, chances[0], chances[1], chances[2]) - expected(1, 1 - chances[0], chances[3], chances[4]);
}

int Terms::scored(int size, int level) const { return level == 0 ? points.at(size - 1) : size * (cube << level); }

double Terms::worth(int player, int size, int level) const {
    return match ? match->of_winning(player, scored(size, level)) : static_cast<double>(scored(size, level)) / cube;
}

Worths Terms::worths() const {
    Worths found{};
    for (int player = 0; player < 2; ++player) {
        for (int size = 1; size <= 3; ++size) found.win[player][size - 1] = worth(player, size, 0);
    }
    return found;
}

Stakes Terms::stakes() const {
    std::vector<Level> levels;
    for (int index = 0; levels.empty() || levels.back().may_double != std::array{false, false}; ++index) {
        Level& level = levels.emplace_back();
        for (int player = 0; player < 2; ++player) {
            for (int size = 1; size <= 3; ++size) {
                level.win[player][size - 1] = static_cast<float>(worth(player, size, index));
            }
            level.may_double[player] = (cube << index) < cube_limit[player] && index + 1 < Stakes::kMostLevels;
        }
    }
    return {levels, owner, beavers && !match};
}

}  // namespace nardy
