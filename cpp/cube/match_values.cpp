#include "cube/match_values.h"

#include <algorithm>
#include <string>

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

}  // namespace nardy
