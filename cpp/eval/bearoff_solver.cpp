#include "eval/bearoff_solver.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "board/plays.h"

namespace nardy {
namespace {

/// For each roll, the indices of the boards that it can lead to.
using Successors = std::array<std::vector<int>, kDistinctRolls>;

void list_boards(const Side& side, int first_point, std::vector<Side>& boards) {
    boards[bearoff_index(side)] = side;
    for (int point = first_point; point <= kHomePoints && side.count[kOff] > 0; ++point) {
        Side more = side;
        more.move(kOff, point);
        list_boards(more, point, boards);
    }
}

/// Every home board, by its index.
std::vector<Side> home_boards() {
    std::vector<Side> boards(kOneSidedSize);
    list_boards({}, 1, boards);
    return boards;
}

void find_successors(const Side& side, Successors& successors) {
    Position position{side, {}};
    position.opponent.move(kOff, 1);
    PlayList plays;
    for (const Roll roll : kRolls) {
        generate_plays(position, roll, {}, plays);
        auto& indices = successors[roll.index()];
        indices.clear();
        for (const Play play : plays) indices.push_back(bearoff_index(after(position, play).opponent));
    }
}

/// Only what is impossible is stored as 0, and only what is sure as kCertain.
std::uint16_t stored(double chance) {
    constexpr double kRoundingError = 1e-13;
    if (chance < kRoundingError) return 0;
    if (chance > 1 - kRoundingError) return kCertain;
    return static_cast<std::uint16_t>(std::clamp<long>(std::lround(chance * kCertain), 1, kCertain - 1));
}

/// How many rolls each board needs to reach a goal.
class RollCounts {
   public:
    void add_finished() {
        done_.emplace_back().fill(1);
        mean_.push_back(0);
    }

    void add(const Successors& successors) {
        std::array<double, kMostRolls + 1> done{};
        double mean = 1;
        for (const Roll roll : kRolls) {
            const int best = std::ranges::min(successors[roll.index()], {}, [&](int index) { return mean_[index]; });
            mean += mean_[best] * roll.ways() / 36;
            for (int rolls = 1; rolls <= kMostRolls; ++rolls) done[rolls] += done_[best][rolls - 1] * roll.ways() / 36;
        }
        done_.push_back(done);
        mean_.push_back(mean);
    }

    template <std::size_t Size>
    void store_last(std::array<std::uint16_t, Size>& out) const {
        for (std::size_t index = 0; index < Size; ++index) out[index] = stored(done_.back()[index + 1]);
    }

   private:
    std::vector<std::array<double, kMostRolls + 1>> done_;
    std::vector<double> mean_;
};

/// Equities with no cube, and with the cube centred, the mover's and the opponent's.
using Equities = std::array<double, 4>;

Equities equities_before_roll(const Successors& successors, const Equities* replies) {
    constexpr std::array<int, 4> kSeenByOpponent{0, 1, 3, 2};
    Equities mean{};
    for (const Roll roll : kRolls) {
        Equities least{1, 1, 1, 1};
        for (const int index : successors[roll.index()]) {
            for (int cube = 0; cube < 4; ++cube) least[cube] = std::min(least[cube], replies[index][cube]);
        }
        for (int cube = 0; cube < 4; ++cube) mean[cube] -= least[kSeenByOpponent[cube]] * roll.ways() / 36;
    }
    return mean;
}

}  // namespace

std::unique_ptr<OneSidedTable> solve_one_sided() {
    const std::vector<Side> boards = home_boards();
    auto table = std::make_unique<OneSidedTable>();
    RollCounts all_off;
    RollCounts first_off;
    Successors successors;
    for (int index = 0; index < kOneSidedSize; ++index) {
        find_successors(boards[index], successors);
        index == 0 ? all_off.add_finished() : all_off.add(successors);
        boards[index].count[kOff] > 0 ? first_off.add_finished() : first_off.add(successors);
        all_off.store_last((*table)[index].all_off);
        first_off.store_last((*table)[index].first_off);
    }
    return table;
}

std::unique_ptr<TwoSidedTable> solve_two_sided() {
    const std::vector<Side> boards = home_boards();
    auto table = std::make_unique<TwoSidedTable>();
    std::vector<Successors> successors(kTwoSidedSize);
    for (int index = 0; index < kTwoSidedSize; ++index) find_successors(boards[index], successors[index]);
    // With the mover's cube action taken. Column 0 stays a loss: the opponent has borne off.
    std::vector equities(kTwoSidedSize, std::vector(kTwoSidedSize, Equities{-1, -1, -1, -1}));

    const auto solve = [&](int mover, int opponent) {
        Equities value = equities_before_roll(successors[mover], equities[opponent].data());
        const auto chance = [&](int cube) { return stored((value[cube] + 1) / 2); };
        (*table)[mover][opponent] = {chance(0), {chance(1), chance(2), chance(3)}};
        const double doubled = std::min(2 * value[3], 1.0);
        value[1] = std::max(value[1], doubled);
        value[2] = std::max(value[2], doubled);
        equities[mover][opponent] = value;
    };
    for (int larger = 1; larger < kTwoSidedSize; ++larger) {
        for (int smaller = 1; smaller <= larger; ++smaller) {
            solve(larger, smaller);
            solve(smaller, larger);
        }
    }
    return table;
}

}  // namespace nardy
