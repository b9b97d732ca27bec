#pragma once

#include <array>
#include <vector>

#include "cube/endings.h"

namespace nardy {

/// Works a bear-off out to the last roll at any stakes, for one thread. It is exact with up to six checkers a side. A
/// side with more makes only the play that is quickest on average.
///
/// It solves every pair of boards that the two players can reach, in one table that grows with the questions. What it
/// remembers only saves work.
class BearoffSolver {
   public:
    explicit BearoffSolver(const Stakes& stakes) : race_(stakes, kMostLevels) {}

    /// Whether it can answer with this cube, and with the cube doubled. The limits bound its time and its memory.
    static bool solves(const Position& position, CubeState cube) {
        const int checkers = std::max(position.mover.checkers_left(), position.opponent.checkers_left());
        return is_bearoff(position) && !position.is_over() && checkers <= kMostCheckers && cube.level + 2 < kMostLevels;
    }

    /// The mover's equity if the mover does not double this turn.
    float no_double(const Position& position, CubeState cube);

   private:
    static constexpr int kMostCheckers = 7;
    /// Nobody doubles beyond this level. It is the last in any match of up to 64 points.
    static constexpr int kMostLevels = 7;
    static constexpr std::size_t kMostPairs = 1'200'000;

    /// One board of player 0, against each board of player 1 that has been solved with it.
    struct Row {
        /// By who has just played: that player's equities, for one pair of boards after another.
        std::array<std::vector<float>, 2> after_play;
    };

    /// Each player's board, by its number in `boards_`.
    using Pair = std::array<int, 2>;

    Pair numbered(const Position& position, int player);
    template <std::size_t Width>
    void solve_up_to(Pair last);
    template <std::size_t Width>
    void solve_row(int row, int first, int end);
    [[nodiscard]] std::vector<float> before_roll_along(int row, std::size_t first, std::size_t size) const;
    template <std::size_t Width>
    [[nodiscard]] std::array<float, Width> before_roll(Pair pair, int player) const;

    CubefulRace race_;
    std::array<RaceBoards, 2> boards_{RaceBoards(kTwoSidedCheckers), RaceBoards(kTwoSidedCheckers)};
    std::vector<Row> rows_;
};

}  // namespace nardy
