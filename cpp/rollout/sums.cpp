#include "rollout/sums.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "base/error.h"

namespace nardy {

static_assert(std::has_unique_object_representations_v<Tally>);

RolloutSums::RolloutSums(int candidates) : candidates_(candidates) {
    if (candidates < 1 || candidates > kMostCandidates) {
        throw Error("a rollout has 1 to 32 candidates, not " + std::to_string(candidates));
    }
    tallies_.resize(pair_index(candidates, 0));
}

RolloutSums::RolloutSums(int candidates, std::span<const std::byte> stored) : RolloutSums(candidates) {
    if (stored.size() != bytes().size()) throw Error("the stored sums have the wrong length");
    std::memcpy(static_cast<void*>(tallies_.data()), stored.data(), stored.size());
}

void RolloutSums::add(const TrialDice& dice, std::span<const int> active, std::span<const Total> totals) {
    const int stratum = stratum_of(dice.roll(0), dice.roll(1));
    const auto fixed = [&](std::size_t place, int index) { return Tally::fixed(totals[place].values[index]); };
    for (std::size_t later = 0; later < active.size(); ++later) {
        for (int index = 0; index < kQuantities; ++index) {
            tallies_[active[later] * kQuantities + index].add(stratum, fixed(later, index));
        }
        for (std::size_t earlier = 0; earlier < later; ++earlier) {
            tallies_[pair_index(active[later], active[earlier])].add(stratum, fixed(later, 0) - fixed(earlier, 0));
        }
    }
}

void RolloutSums::merge(const RolloutSums& other) {
    if (other.candidates_ != candidates_) throw Error("these sums belong to different rollouts");
    for (std::size_t index = 0; index < tallies_.size(); ++index) tallies_[index].merge(other.tallies_[index]);
}

void RolloutSums::keep_only(std::span<const int> active) {
    for (int dropped = 0; dropped < candidates_; ++dropped) {
        if (std::ranges::find(active, dropped) != active.end()) continue;
        std::fill_n(&tallies_[dropped * kQuantities], kQuantities, Tally{});
        for (int other = 0; other < candidates_; ++other) {
            if (other != dropped) tallies_[pair_index(std::max(other, dropped), std::min(other, dropped))] = {};
        }
    }
}

const Tally& RolloutSums::quantity(int candidate, int index) const {
    if (candidate < 0 || candidate >= candidates_) throw Error("there is no such candidate");
    return tallies_[candidate * kQuantities + index];
}

const Tally& RolloutSums::difference(int later, int earlier) const {
    if (earlier < 0 || later <= earlier || later >= candidates_) throw Error("there is no such pair of candidates");
    return tallies_[pair_index(later, earlier)];
}

}  // namespace nardy
