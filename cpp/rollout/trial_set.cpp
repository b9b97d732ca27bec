#include "rollout/trial_set.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "search/searcher.h"

namespace nardy {
namespace {

/// How far a rare outcome moves a trial.
struct Swings {
    double equity = 0;
    double chance = 0;
};

/// A win turns into a loss, perhaps a doubled one. With variance reduction only the network's error is left of that.
/// The figures were set by bench/intervals.py.
Swings swings_of(const TrialSet& trials, int candidate) {
    const Rulebook& rulebook = trials.rulebook;
    const Start& start = trials.starts.at(candidate);
    const Settled settled = settled_at(start.position, rulebook, start.cube, 0);
    if (settled == Settled::Exactly) return {};
    const double unit = rulebook.stakes.unit(start.cube);
    if (settled == Settled::Nearly || rulebook.settings.variance_reduction) return {0.1 * unit, 0.05};
    return {(rulebook.stakes.is_dead(start.cube) ? 2 : 3) * unit, 1};
}

bool is_closed_out(const Side& side, const Side& other) {
    return side.count[kBar] > 0 && (other.closed & kHome) == kHome;
}

/// Only here can neither side ever move: whoever has six points in a row has a play, unless closed out.
bool is_deadlocked(const Position& position) {
    return is_closed_out(position.mover, position.opponent) && is_closed_out(position.opponent, position.mover);
}

}  // namespace

void TrialSet::check() const {
    const RolloutSettings& settings = rulebook.settings;
    checked_plies(settings.plies);
    checked_plies(settings.cube_plies);
    if (settings.truncate < 0 || settings.truncate > kLongestTrial) {
        throw bad_value("a trial is truncated after 1 to 2,000 turns");
    }
    for (const Start& start : starts) {
        if (is_deadlocked(start.position)) {
            throw Error("both sides are closed out, so neither can ever move and there is no game to roll out",
                        "deadlock");
        }
    }
}

void TrialSet::check_range(std::uint64_t first, std::uint64_t count, std::span<const int> active) const {
    if (first > kMostTrials || count > kMostTrials - first) throw Error("a rollout has at most 1,000,000,000 trials");
    if (active.empty() || active.front() < 0 || active.back() >= std::ssize(starts) ||
        std::ranges::adjacent_find(active, std::greater_equal{}) != active.end()) {
        throw Error("the active candidates must ascend and exist");
    }
}

std::array<Estimate, kQuantities> TrialSet::estimates(const RolloutSums& sums, int candidate) const {
    const Swings swings = swings_of(*this, candidate);
    std::array<Estimate, kQuantities> all{};
    for (int index = 0; index < kQuantities; ++index) {
        all[index] = sums.quantity(candidate, index)
                         .estimate(first_throws(rulebook.no_opening_double),
                                   index == kEquityQuantity ? swings.equity : swings.chance);
    }
    const auto of_chances = std::span(all).subspan<kFirstChanceQuantity>();
    std::array<double, kQuantities - kFirstChanceQuantity> means{};
    std::ranges::transform(of_chances, means.begin(), &Estimate::mean);
    means = possible_chances(means);
    for (std::size_t index = 0; index < means.size(); ++index) of_chances[index].mean = means[index];
    return all;
}

Estimate TrialSet::difference(const RolloutSums& sums, int candidate, int rival) const {
    if (candidate == rival) return {0, 0};
    const Tally& paired = sums.difference(std::max(candidate, rival), std::min(candidate, rival));
    if (paired.count() < std::min(sums.trials(candidate), sums.trials(rival))) {
        const Estimate own = estimates(sums, candidate)[kEquityQuantity];
        const Estimate other = estimates(sums, rival)[kEquityQuantity];
        return {own.mean - other.mean, std::hypot(own.standard_error, other.standard_error)};
    }
    const double swing = std::max(swings_of(*this, candidate).equity, swings_of(*this, rival).equity);
    const Estimate found = paired.estimate(first_throws(rulebook.no_opening_double), swing);
    return {candidate > rival ? found.mean : -found.mean, found.standard_error};
}

}  // namespace nardy
