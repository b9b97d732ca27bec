#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace nardy {

/// Who holds the cube, seen by the player on roll.
enum class Owner : std::uint8_t { Centre, Mover, Opponent };

/// Where a game stands in its table of stakes.
struct CubeState {
    int player = 0;  ///< who is on roll: 0 is the player whom the table was made for
    int level = 0;   ///< doublings since the table was made
    Owner owner = Owner::Centre;

    /// The same cube on the other player's turn.
    [[nodiscard]] constexpr CubeState flipped() const {
        const Owner other = owner == Owner::Mover ? Owner::Opponent : Owner::Mover;
        return {1 - player, level, owner == Owner::Centre ? owner : other};
    }
    /// A different number for each state.
    [[nodiscard]] constexpr int index() const { return (level * 3 + static_cast<int>(owner)) * 2 + player; }
    /// After the mover's double is taken.
    [[nodiscard]] constexpr CubeState doubled() const { return {player, level + 1, Owner::Opponent}; }
};

/// What is at stake at one value of the cube.
struct Level {
    /// For each player, the worth to that player of winning a single game, a gammon and a backgammon.
    std::array<std::array<float, 3>, 2> win;
    /// Whether each player may double from here, given access to the cube.
    std::array<bool, 2> may_double;
};

/// All that the core knows of the score and of the cube's rules. A pass pays as a single game.
class Stakes {
   public:
    static constexpr int kMostLevels = 11;
    /// A beaver is a take at twice the stake, with the cube still the taker's.
    static constexpr int kBeaverFactor = 2;

    /// Throws Error unless there are 1..kMostLevels levels, with finite values and no double from the last.
    Stakes(std::span<const Level> levels, Owner owner, bool beavers);

    /// With a centred cube, and neither beavers nor the Jacoby rule.
    static constexpr Stakes for_money() {
        Stakes stakes;
        for (int level = 0; level < kMostLevels; ++level) {
            const auto cube = static_cast<float>(1 << level);
            const std::array<float, 3> win{cube, 2 * cube, 3 * cube};
            const bool may_double = level + 1 < kMostLevels;
            stakes.levels_[level] = {{win, win}, {may_double, may_double}};
        }
        return stakes;
    }

    [[nodiscard]] CubeState start() const { return {0, 0, owner_}; }
    [[nodiscard]] int size() const { return size_; }
    [[nodiscard]] const Level& operator[](int level) const { return levels_[level]; }
    [[nodiscard]] float single_win(CubeState cube) const { return levels_[cube.level].win[cube.player][0]; }
    /// Half the swing from a single loss to a single win: the scale of a gap in equity between plays.
    [[nodiscard]] float unit(CubeState cube) const { return (single_win(cube) + single_win(cube.flipped())) / 2; }

    [[nodiscard]] bool may_double(CubeState cube) const {
        return cube.owner != Owner::Opponent && levels_[cube.level].may_double[cube.player];
    }
    [[nodiscard]] bool is_dead(CubeState cube) const { return !may_double(cube) && !may_double(cube.flipped()); }
    /// Whether a double from `level` may and should be beavered, when taking it leaves the doubler this equity.
    [[nodiscard]] bool is_beavered(float taken, int level) const { return taken < 0 && beavers_ && level + 2 < size(); }

    /// Every doubled game is worth its points.
    [[nodiscard]] bool is_money() const { return money_; }
    /// Money, with gammons that do not count yet.
    [[nodiscard]] bool is_jacoby(CubeState cube) const { return money_ && levels_[cube.level].win[0][1] == 1; }
    /// Money, with the limit too far off to matter.
    [[nodiscard]] bool is_unlimited(int level) const { return money_ && level + 3 < size(); }

   private:
    constexpr Stakes() = default;

    std::array<Level, kMostLevels> levels_{};
    int size_ = kMostLevels;
    Owner owner_ = Owner::Centre;
    bool beavers_ = false;
    bool money_ = true;
};

inline constexpr Stakes kMoneyStakes = Stakes::for_money();

}  // namespace nardy
