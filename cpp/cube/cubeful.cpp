#include "cube/cubeful.h"

#include <cmath>
#include <utility>

#include "eval/bearoff.h"

namespace nardy {
namespace {

/// How near to perfectly timed doubles the game allows. The figures are GNU Backgammon's.
float cube_efficiency(const Position& position) {
    if (!position.is_race()) return 0.68F;
    if (is_bearoff(position)) return 0.6F;
    return std::clamp(0.55F + 0.00125F * static_cast<float>(position.mover.pips()), 0.6F, 0.7F);
}

struct Corner {
    float chance;
    float equity;
};

float interpolate(Corner left, Corner right, float chance) {
    if (right.chance <= left.chance) return left.equity;
    return left.equity + (right.equity - left.equity) * (chance - left.chance) / (right.chance - left.chance);
}

/// Equities if every double came at the perfect moment. It keeps a reference to the stakes.
class LiveCube {
   public:
    LiveCube(const Probabilities& chances, const Stakes& stakes) : win_(chances.win), stakes_(stakes) {
        constexpr float kLeastChance = 1e-6F;
        const float per_win = 1 / std::max(chances.win, kLeastChance);
        const float per_loss = 1 / std::max(1 - chances.win, kLeastChance);
        gammon_share_ = {chances.win_gammon * per_win, chances.lose_gammon * per_loss};
        backgammon_share_ = {chances.win_backgammon * per_win, chances.lose_backgammon * per_loss};
    }

    [[nodiscard]] float equity(CubeState cube) const {
        const CubeState other = cube.flipped();
        const Corner lost{0, -mean_win(1, other.player, cube.level)};
        const Corner won{1, mean_win(0, cube.player, cube.level)};
        Corner take = lost;
        Corner cash = won;
        if (stakes_.may_double(other)) take = {1 - cash_point(1, other.player, cube.level), -stakes_.single_win(other)};
        if (stakes_.may_double(cube)) cash = {cash_point(0, cube.player, cube.level), stakes_.single_win(cube)};

        if (win_ < take.chance) return interpolate(lost, take, win_);
        if (win_ > cash.chance) return interpolate(cash, won, win_);
        return interpolate(take, cash, win_);
    }

   private:
    // `side` is 0 for the mover and 1 for the opponent; `player` is that side's place in the stakes.
    [[nodiscard]] float mean_win(int side, int player, int level) const {
        const auto& win = stakes_[level].win[player];
        return win[0] + gammon_share_[side] * (win[1] - win[0]) + backgammon_share_[side] * (win[2] - win[1]);
    }

    /// The side's chance of winning at which its double is as well passed as taken. It depends on the other side's
    /// redouble, and so on upwards. A loop, as a GPU has little stack.
    [[nodiscard]] float cash_point(int side, int player, int level) const {
        int redoubles = 0;
        while (!stakes_.is_unlimited(level + redoubles) &&
               stakes_[level + redoubles + 1].may_double[(player + redoubles + 1) % 2]) {
            ++redoubles;
        }
        std::optional<float> point;
        for (; redoubles >= 0; --redoubles) {
            point = cash_point((side + redoubles) % 2, (player + redoubles) % 2, level + redoubles, point);
        }
        return point.value_or(1);
    }

    /// Given the other side's cash point at the next level, if it may redouble.
    [[nodiscard]] float cash_point(int side, int player, int level, std::optional<float> redouble) const {
        const int next = level + 1;
        const float win = mean_win(side, player, next);
        const float loss = mean_win(1 - side, 1 - player, next);
        const float cash = stakes_[level].win[player][0];
        if (stakes_.is_unlimited(level)) return (loss + 2 * cash) / (win + loss + cash);

        const Corner worst = redouble ? Corner{1 - *redouble, -stakes_[next].win[1 - player][0]} : Corner{0, -loss};
        if (win <= worst.equity) return 1;
        return std::clamp(worst.chance + (1 - worst.chance) * (cash - worst.equity) / (win - worst.equity), 0.F, 1.F);
    }

    float win_;
    const Stakes& stakes_;
    std::array<float, 2> gammon_share_{};
    std::array<float, 2> backgammon_share_{};
};

/// What the blend misses for money counts in proportion to what each side's cube can gain here, beside its gain for
/// money, and at most in full. So an even score in a long match gives nearly the money equities.
float correction(const Assessment& assessment, const LiveCube& live, float dead, float efficiency, CubeState cube) {
    const LiveCube money_live(assessment.chances, kMoneyStakes);
    const float cubeless = assessment.chances.equity();
    const auto money_gain = [&](Owner owner) { return money_live.equity({0, 0, owner}) - cubeless; };
    const auto missed = [&](Owner owner, float gain) {
        return assessment.money->by_owner[static_cast<int>(owner)] - cubeless - efficiency * gain;
    };
    const auto weight_and_miss = [&](Owner owner) {
        constexpr float kLeastGain = 1e-4F;
        const float gain = money_gain(owner);
        const float gain_here = live.equity({cube.player, cube.level, owner}) - dead;
        return std::pair(std::min(1.F, std::abs(gain_here) / std::max(std::abs(gain), kLeastGain)),
                         missed(owner, gain));
    };
    if (cube.owner != Owner::Centre) {
        const auto [weight, miss] = weight_and_miss(cube.owner);
        return weight * miss;
    }
    const auto [our_weight, our_miss] = weight_and_miss(Owner::Mover);
    const auto [their_weight, their_miss] = weight_and_miss(Owner::Opponent);
    const float rest = missed(Owner::Centre, money_gain(Owner::Centre)) - our_miss - their_miss;
    return our_weight * our_miss + their_weight * their_miss + std::min(our_weight, their_weight) * rest;
}

/// Janowski's blend, for a live cube in a game that goes on.
float blend(const Position& position, const Assessment& assessment, const Stakes& stakes, CubeState cube) {
    const float dead = dead_cube_equity(assessment.chances, stakes, cube);
    const float efficiency = cube_efficiency(position);
    const LiveCube live(assessment.chances, stakes);
    const float plain = dead + efficiency * (live.equity(cube) - dead);
    return assessment.money ? plain + correction(assessment, live, dead, efficiency, cube) : plain;
}

}  // namespace

float no_double_equity(const Position& position, const Assessment& assessment, const Stakes& stakes, CubeState cube) {
    const auto& [chances, money] = assessment;
    if (stakes.is_dead(cube)) return dead_cube_equity(chances, stakes, cube);
    if (money && stakes.is_unlimited(cube.level)) {
        const float equity = stakes.is_jacoby(cube) ? money->jacoby : money->by_owner[static_cast<int>(cube.owner)];
        return equity * stakes.single_win(cube);
    }
    if (position.is_over()) return dead_cube_equity(chances, stakes, cube);

    // When a double cannot raise the mover's win, the opponent makes it at once, however inefficient the cube.
    const CubeState other = cube.flipped();
    const CubeState redoubled = other.doubled().flipped();
    if (stakes.may_double(other) && stakes.single_win(redoubled) == stakes.single_win(cube)) {
        const float taken = stakes.is_dead(redoubled) ? dead_cube_equity(chances, stakes, redoubled)
                                                      : blend(position, assessment, stakes, redoubled);
        const Assessment uncorrected{chances, std::nullopt};
        return std::min(blend(position, uncorrected, stakes, cube), std::max(taken, -stakes.single_win(other)));
    }
    return blend(position, assessment, stakes, cube);
}

}  // namespace nardy
