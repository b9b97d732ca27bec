#include "capi/situation.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "cube/match_equities.h"

namespace nardy::capi {
namespace {

constexpr double kMostStake = 4000;

bool is_cube_value(int value) {
    return value > 0 && value <= 1 << 15 && std::has_single_bit(static_cast<unsigned>(value));
}

void check_cube_and_score(const nardy_situation& s) {
    if (!is_cube_value(s.rules.max_cube)) throw Error("max_cube must be a power of two, 1 to 32768");
    if (!is_cube_value(s.cube_value) || s.cube_value > s.rules.max_cube)
        throw Error("cube_value must be a power of two, 1 to max_cube");
    if (s.cube_owner < NARDY_CUBE_CENTRE || s.cube_owner > NARDY_CUBE_OPPONENT)
        throw Error("cube_owner is not a NARDY_CUBE_ value");
    if (s.match_length < 0 || s.mover_score < 0 || s.opponent_score < 0)
        throw Error("a score or match length is negative");
    const int leader_away = s.match_length - std::max(s.mover_score, s.opponent_score);
    if (s.match_length > 0 && leader_away <= 0) throw Error("the match is already over at this score");
    if (s.crawford != 0 && (leader_away != 1 || s.cube_value != 1 || s.rules.crawford == 0)) {
        throw Error("the Crawford game needs the Crawford rule, a player who is 1-away and a cube of 1");
    }
}

/// Values in a match, worked out for the trailer, whose small chances are precise.
class MatchValues {
   public:
    explicit MatchValues(const nardy_situation& s)
        : trailer_(s.mover_score <= s.opponent_score ? 0 : 1),
          away_(s.match_length - std::min(s.mover_score, s.opponent_score)),
          leader_away_(s.match_length - std::max(s.mover_score, s.opponent_score)),
          after_crawford_(leader_away_ == 1 || s.rules.crawford == 0),
          won_(chance(s.cube_value)),
          lost_(chance(-s.cube_value)) {}

    [[nodiscard]] float of_winning(int player, int points) const {
        const int sign = player == trailer_ ? 1 : -1;
        const double value = 2 * (chance(sign * points) - lost_) / (won_ - lost_) - 1;
        return static_cast<float>(std::clamp(sign * value, -kMostStake, kMostStake));
    }

   private:
    [[nodiscard]] double chance(int gain) const {
        return MatchEquities::standard().chance(away_ - std::max(gain, 0), leader_away_ + std::min(gain, 0),
                                                after_crawford_);
    }

    int trailer_;
    int away_;
    int leader_away_;
    bool after_crawford_;
    double won_;
    double lost_;
};

}  // namespace

Position position_of(const nardy_situation& situation) {
    std::array<std::uint8_t, kBoardSize> board{};
    std::ranges::copy(situation.position.mover, board.begin());
    std::ranges::copy(situation.position.opponent, board.begin() + kBar);
    return Position::checked(board);
}

Rules rules_of(const nardy_situation& situation) {
    const nardy_rules& rules = situation.rules;
    if (rules.hit_and_hide < NARDY_HIT_AND_HIDE_ALLOWED || rules.hit_and_hide > NARDY_HIT_AND_HIDE_NEVER) {
        throw Error("hit_and_hide is not a NARDY_HIT_AND_HIDE_ value");
    }
    return {static_cast<HitAndHide>(rules.hit_and_hide), rules.backgammon_on_bar_only != 0};
}

Stakes stakes_of(const nardy_situation& situation, bool cubeful) {
    const nardy_situation& s = situation;
    check_cube_and_score(s);
    const bool money = s.match_length == 0;
    const auto worth = [&](int player, int size, int cube) {
        if (!money) return MatchValues(s).of_winning(player, size * cube);
        const bool jacoby = cubeful && s.rules.jacoby != 0 && s.cube_owner == NARDY_CUBE_CENTRE && cube == s.cube_value;
        return static_cast<float>((jacoby ? 1 : size) * cube) / static_cast<float>(s.cube_value);
    };

    std::vector<Level> levels;
    for (int cube = s.cube_value; levels.empty() || levels.back().may_double != std::array{false, false}; cube *= 2) {
        Level& level = levels.emplace_back();
        for (int player = 0; player < 2; ++player) {
            level.win[player] = {worth(player, 1, cube), worth(player, 2, cube), worth(player, 3, cube)};
            const int away = s.match_length - (player == 0 ? s.mover_score : s.opponent_score);
            level.may_double[player] = cubeful && s.crawford == 0 && cube < s.rules.max_cube &&
                                       (money || cube < away) && std::ssize(levels) < Stakes::kMostLevels;
        }
    }
    return {levels, static_cast<Owner>(s.cube_owner), money && s.rules.beavers != 0};
}

}  // namespace nardy::capi
