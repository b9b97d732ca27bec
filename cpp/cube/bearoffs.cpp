#include "cube/bearoffs.h"

namespace nardy {

float BearoffSolver::no_double(const Position& position, CubeState cube) {
    Pair pair = numbered(position, cube.player);
    if (boards_[0].size() * boards_[1].size() > kMostPairs) {
        boards_.fill(RaceBoards(kTwoSidedCheckers));
        rows_.clear();
        pair = numbered(position, cube.player);
    }
    return with_width<2 * kMostLevels + 2>(race_.size(), [&]<std::size_t Width>() {
        solve_up_to<Width>(pair);
        return before_roll<Width>(pair, cube.player)[CubefulRace::index_of(cube)];
    });
}

BearoffSolver::Pair BearoffSolver::numbered(const Position& position, int player) {
    Pair pair{};
    pair[player] = boards_[player].number_of(position.mover);
    pair[1 - player] = boards_[1 - player].number_of(position.opponent);
    return pair;
}

/// Every play leads to a board with a lower number, so each pair needs only those that come before it.
template <std::size_t Width>
void BearoffSolver::solve_up_to(Pair last) {
    rows_.resize(boards_[0].size());
    const auto columns_in = [&](int row) { return static_cast<int>(rows_[row].after_play[0].size() / Width); };
    if (columns_in(last[0]) > last[1]) return;

    for (int row = 0; row <= last[0]; ++row) {
        const int solved = columns_in(row);
        if (solved > last[1]) continue;
        for (std::vector<float>& equities : rows_[row].after_play) {
            equities.reserve(boards_[1].size() * Width);
            equities.resize((last[1] + 1) * Width);
        }
        solve_row<Width>(row, solved, last[1] + 1);
    }
}

template <std::size_t Width>
void BearoffSolver::solve_row(int row, int first, int end) {
    const auto equities_of = [&](int player, int column) {
        return std::span(rows_[row].after_play[player]).subspan(column * Width, Width);
    };
    if (row == 0) {
        for (int column = first; column < end; ++column) race_.won(0, equities_of(0, column));
        return;
    }
    const std::vector<float> on_roll = before_roll_along(row, first * Width, (end - first) * Width);
    for (int column = first; column < end; ++column) {
        if (column == 0) {
            race_.won(1, equities_of(1, column));
            continue;
        }
        race_.hand_over(0, std::span(on_roll).subspan((column - first) * Width, Width), equities_of(1, column));
        race_.hand_over(1, before_roll<Width>({row, column}, 1), equities_of(0, column));
    }
}

/// What `before_roll` gives player 0, for a run of columns at once. Reading whole rows is several times quicker than
/// picking one column out of each.
std::vector<float> BearoffSolver::before_roll_along(int row, std::size_t first, std::size_t size) const {
    const RaceBoards::Successors& next = boards_[0].successors(row);
    std::vector<float> sum(size);
    std::vector<float> best;
    for (int roll = 0, result = 0; roll < kDistinctRolls; ++roll) {
        best.assign(size, -1e30F);
        for (; result < next.ends[roll]; ++result) {
            const float* equities = &rows_[next.results[result]].after_play[0][first];
            for (std::size_t index = 0; index < size; ++index) best[index] = larger(best[index], equities[index]);
        }
        const auto ways = static_cast<float>(kRolls[roll].ways());
        for (std::size_t index = 0; index < size; ++index) sum[index] += ways * best[index];
    }
    for (float& equity : sum) equity /= 36;
    return sum;
}

template <std::size_t Width>
std::array<float, Width> BearoffSolver::before_roll(Pair pair, int player) const {
    const RaceBoards::Successors& next = boards_[player].successors(pair[player]);
    if (player == 0) {
        return mean_of_best<Width>(next, [&](int result) { return &rows_[result].after_play[0][pair[1] * Width]; });
    }
    const std::vector<float>& row = rows_[pair[0]].after_play[1];
    return mean_of_best<Width>(next, [&](int result) { return &row[result * Width]; });
}

}  // namespace nardy
