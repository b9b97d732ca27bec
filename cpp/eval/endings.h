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
#include "eval/bearoff.h"

// Small races, solved exactly when they are met.
namespace nardy {

/// Numbers the boards of one side in a race, from 0 for the empty board, and knows where each roll can take them.
class RaceBoards {
   public:
    struct Successors {
        /// Each board that some roll can reach, once.
        std::vector<int> boards;
        /// The results of each roll in turn, and where each roll's end.
        std::vector<int> results;
        std::array<int, kDistinctRolls> ends;
    };

    /// A board with more than `most_choosing` checkers must be home, and makes only the play that is quickest on
    /// average.
    explicit RaceBoards(int most_choosing = kCheckers) : most_choosing_(most_choosing) {}

    /// Also numbers every board that `side` can reach, each below all that lead to it.
    int number_of(const Side& side);
    [[nodiscard]] const Successors& successors(int board) const { return successors_[board - 1]; }
    [[nodiscard]] std::size_t size() const { return successors_.size() + 1; }

   private:
    int most_choosing_;
    std::unordered_map<std::uint64_t, int> numbers_;
    std::vector<Successors> successors_;
};

/// Calls `solve<Width>()` with a width of at least `size`. A width that is known when compiling keeps the equities in
/// vector registers.
template <std::size_t MostWidth, typename Solve>
auto with_width(int size, Solve solve) {
    if (size <= 8) return solve.template operator()<std::min<std::size_t>(8, MostWidth)>();
    if (size <= 12) return solve.template operator()<std::min<std::size_t>(12, MostWidth)>();
    return solve.template operator()<MostWidth>();
}

/// GCC makes vector code of this, but not of std::max.
constexpr float larger(float first, float second) { return first > second ? first : second; }

/// Nor does it make vector code of a loop that it has first unrolled in full.
template <std::size_t Width>
void raise_to(std::array<float, Width>& best, const float* equities) {
#pragma GCC unroll 6
    for (std::size_t index = 0; index < Width; ++index) best[index] = larger(best[index], equities[index]);
}

/// The mean over the rolls of the best play's equities, where `equities_after(board)` points to those of a result.
template <std::size_t Width, typename EquitiesAfter>
std::array<float, Width> mean_of_best(const RaceBoards::Successors& next, EquitiesAfter equities_after) {
    std::array<float, Width> sum{};
    for (int roll = 0, result = 0; roll < kDistinctRolls; ++roll) {
        std::array<float, Width> best;
        best.fill(-1e30F);
        for (; result < next.ends[roll]; ++result) raise_to(best, equities_after(next.results[result]));
        const auto ways = static_cast<float>(kRolls[roll].ways());
        for (std::size_t index = 0; index < Width; ++index) sum[index] += ways * best[index];
    }
    for (float& equity : sum) equity /= 36;
    return sum;
}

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
        return with_width<Game::kMostSize>(game_.size(), [&]<std::size_t Width>() {
            Equities equities{};
            std::ranges::copy(before_roll<Width>(mover, opponent, player), equities.begin());
            return equities;
        });
    }

    /// Changes the game, and forgets what depended on it.
    void play(Game game) {
        game_ = std::move(game);
        forget();
    }

   private:
    static constexpr std::size_t kMostRemembered = 4 << 20;
    static constexpr int kUnknown = -1;

    void forget() {
        solved_.clear();
        places_ = {};
    }

    template <std::size_t Width>
    std::array<float, Width> before_roll(int mover, int opponent, int player) {
        const RaceBoards::Successors& next = boards_.successors(mover);
        std::vector<int>& places = places_[player][opponent];
        if (places.size() < boards_.size()) places.resize(boards_.size(), kUnknown);
        for (const int result : next.boards) {
            if (places[result] == kUnknown) places[result] = solve_after_play<Width>(result, opponent, player);
        }
        return mean_of_best<Width>(next, [&](int result) { return &solved_[places[result]]; });
    }

    /// Returns where in `solved_` the equities are of `player`, who has just played to the board `result`.
    template <std::size_t Width>
    int solve_after_play(int result, int opponent, int player) {
        Equities equities{};
        if (result == 0) {
            game_.won(player, equities);
        } else {
            game_.hand_over(1 - player, before_roll<Width>(opponent, result, 1 - player), equities);
        }
        solved_.insert(solved_.end(), equities.begin(), equities.begin() + Width);
        return static_cast<int>(solved_.size() - Width);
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
