#include "rollout/branching.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace nardy {
namespace {

// These were fitted to the errors and the times of whole games. They change only how soon a rollout is precise.
/// Even a game that looks decided has this variance, in units of the cube, as the scout may be wrong about it.
constexpr double kLeastVariance = 0.01;
constexpr double kWeightOfSurprise = 45;
/// The latest turn has this share in a branch's surprise.
constexpr double kShareOfLatest = 0.4;
constexpr double kRaceFactor = 0.6;
constexpr double kCentredCubeFactor = 1.2;
constexpr double kDeadCubeFactor = 0.8;

// A branch's load is its weight times its importance, as a share of the origin's importance.
constexpr double kLoadToSplit = 1.7;
constexpr double kLoadToStop = 0.55;
constexpr double kLoadOfSurvivor = 0.75;

/// This bounds the time of one trial.
constexpr double kLeastWeight = 1.0 / kMostBranches;

double usual_surprise(const Position& position, double variance) {
    return position.is_race() ? 0.006 * std::sqrt(variance) : 0.006 + 0.01 * std::sqrt(variance);
}

}  // namespace

Branching::Branching(const Rulebook& rulebook, Searcher& searcher) : rulebook_(rulebook) {
    const Start& origin = rulebook.origin;
    const Probabilities chances = searcher.verdict(origin.position, origin.cube, 0).chances;
    usual_surprise_ = usual_surprise(origin.position, variance_of_result(chances, rulebook.stakes, origin.cube));
    importance_of_origin_ = importance(origin.position, chances, origin.cube, usual_surprise_);
}

double Branching::importance(const Position& position, const Probabilities& chances, CubeState cube,
                             double surprise) const {
    const Stakes& stakes = rulebook_.stakes;
    double factor = position.is_race() ? kRaceFactor : 1;
    if (stakes.is_dead(cube)) {
        factor *= kDeadCubeFactor;
    } else if (cube.owner == Owner::Centre) {
        factor *= kCentredCubeFactor;
    }
    const double doubt = kWeightOfSurprise * surprise;
    const double variance = kLeastVariance + variance_of_result(chances, stakes, cube) + doubt * doubt;
    return factor * stakes.unit(cube) * std::sqrt(variance);
}

int Branching::fork(const Position& position, const Probabilities& chances, CubeState cube, std::uint64_t word,
                    Standing& standing) const {
    // In a rollout of the cube, the trials of "no double" split and stop as if the cube had been turned. That keeps
    // them paired with those of "double/take".
    const CubeState at_origin = rulebook_.origin.cube;
    if (cube.level < at_origin.level) cube = cube.player == at_origin.player ? at_origin : at_origin.flipped();

    const Stakes& stakes = rulebook_.stakes;
    const float revision = dead_cube_equity(chances, stakes, cube) - dead_cube_equity(standing.foreseen, stakes, cube);
    standing.surprise += kShareOfLatest * (std::abs(revision) / stakes.unit(cube) - standing.surprise);

    const double load =
        standing.weight * importance(position, chances, cube, standing.surprise) / importance_of_origin_;
    if (load >= kLoadToSplit) {
        const double most = std::clamp(standing.weight / kLeastWeight, 1.0, double{kMostBranches});
        const auto branches = static_cast<int>(std::min(load + 0.5, most));
        standing.weight /= branches;
        return branches;
    }
    if (load < kLoadToStop) {
        const double chance_to_go_on = load / kLoadOfSurvivor;
        if (static_cast<double>(word >> 11) * 0x1p-53 >= chance_to_go_on) return 0;
        standing.weight /= chance_to_go_on;
    }
    return 1;
}

std::array<int, kMostBranches> spread_throws(int came, int count, const std::array<float, kDistinctRolls>& equities) {
    std::array<int, kMostBranches> throws{came};
    if (count <= 1) return throws;

    std::array<int, kThrows> order{};
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int number) {
        const int roll = Roll::from_throw(number).index();
        return std::tuple(equities[roll], roll, number);
    });
    const auto first = static_cast<int>(std::ranges::find(order, came) - order.begin());
    for (int branch = 1; branch < count; ++branch) throws[branch] = order[(first + branch * kThrows / count) % kThrows];
    return throws;
}

}  // namespace nardy
