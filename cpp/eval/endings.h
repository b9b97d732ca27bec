#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "board/dice.h"
#include "board/position.h"

// Small races, solved exactly when they are met.
namespace nardy {

/// Such a side can reach at most 500 boards, all of them small too, and cannot lose a gammon.
constexpr bool is_small(const Side& side) {
    constexpr std::array kFurthest{kBar, kBar, kBar, 12, 8};  // by the number of checkers
    const int checkers = side.checkers_left();
    if (checkers < std::ssize(kFurthest)) return side.rearmost() <= kFurthest[checkers];
    return checkers <= 8 && side.is_home() && side.pips() <= 14;
}

constexpr bool is_small_ending(const Position& position) {
    return is_small(position.mover) && is_small(position.opponent) && position.is_race() && !position.is_over();
}

/// Numbers the boards of one side in a race, from 0 for the empty board, and knows where each roll can take them.
class RaceBoards {
   public:
    using Successors = std::array<std::vector<int>, kDistinctRolls>;

    /// Also numbers every board that `side` can reach.
    int number_of(const Side& side);
    [[nodiscard]] const Successors& successors(int board) const { return successors_[board - 1]; }
    [[nodiscard]] std::size_t size() const { return successors_.size() + 1; }

   private:
    std::unordered_map<std::uint64_t, int> numbers_;
    std::vector<Successors> successors_;
};

/// Solves small endings for several equities at once, for one thread. What it remembers only saves work.
///
/// The `Game` says what is played for. Players are 0 and 1, and equities are arrays of `game.size()` floats:
/// - `game.won(player, out)` gives them for a player who has just borne off the last checker;
/// - `game.hand_over(player, before_roll, out)` takes them for the player on roll, before the roll but after any
///   action with the cube, and gives them for the other player, who has just played.
template <typename Game>
class EndingSolver {
   public:
    using Equities = std::array<float, Game::kMostSize>;

    explicit EndingSolver(Game game = {}) : game_(std::move(game)) {}

    /// The mean over the rolls of the best play's equities. `position` must be a small ending.
    Equities before_roll(const Position& position, int player) {
        if (solved_.size() > kMostRemembered) forget();
        const int mover = boards_.number_of(position.mover);
        const int opponent = boards_.number_of(position.opponent);
        for (auto& rows : places_) rows.resize(boards_.size());
        return before_roll(mover, opponent, player);
    }

    /// Needed when the game has changed.
    void forget() {
        solved_.clear();
        places_ = {};
    }

   private:
    static constexpr std::size_t kMostRemembered = 4 << 20;
    static constexpr int kUnknown = -1;

    Equities before_roll(int mover, int opponent, int player) {
        const int size = game_.size();
        std::vector<int>& places = places_[player][opponent];
        if (places.size() < boards_.size()) places.resize(boards_.size(), kUnknown);
        Equities sum{};
        for (const Roll roll : kRolls) {
            Equities best;
            best.fill(-1e30F);
            for (const int result : boards_.successors(mover)[roll.index()]) {
                if (places[result] == kUnknown) places[result] = solve_after_play(result, opponent, player);
                const float* equities = &solved_[places[result]];
                for (int index = 0; index < size; ++index) best[index] = std::max(best[index], equities[index]);
            }
            for (int index = 0; index < size; ++index) sum[index] += static_cast<float>(roll.ways()) * best[index];
        }
        for (float& equity : sum) equity /= 36;
        return sum;
    }

    /// Returns where in `solved_` the equities are of `player`, who has just played to the board `result`.
    int solve_after_play(int result, int opponent, int player) {
        Equities equities{};
        if (result == 0) {
            game_.won(player, equities);
        } else {
            game_.hand_over(1 - player, before_roll(opponent, result, 1 - player), equities);
        }
        solved_.insert(solved_.end(), equities.begin(), equities.begin() + game_.size());
        return static_cast<int>(solved_.size()) - game_.size();
    }

    Game game_;
    RaceBoards boards_;
    /// Places in `solved_`, by who has just played, then by the other's board, then by that player's.
    std::array<std::vector<std::vector<int>>, 2> places_;
    std::vector<float> solved_;
};

/// A Game whose one equity is the chance of winning.
struct PlainRace {
    static constexpr int kMostSize = 1;

    static constexpr int size() { return kMostSize; }
    static void won(int /*player*/, std::span<float> out) { out[0] = 1; }
    static void hand_over(int /*player*/, std::span<const float> before_roll, std::span<float> out) {
        out[0] = 1 - before_roll[0];
    }
};

}  // namespace nardy
