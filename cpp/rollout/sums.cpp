#include "rollout/sums.h"

#include <algorithm>
#include <string>

#include "base/error.h"

namespace nardy {

static_assert(std::has_unique_object_representations_v<std::array<Tally, kQuantities>>);

RolloutSums::RolloutSums(int candidates) {
    if (candidates < 1 || candidates > kMostCandidates) {
        throw bad_value("a rollout has 1 to 32 candidates, not " + std::to_string(candidates));
    }
    quantities_.resize(candidates);
    differences_.resize(pair_index(candidates, 0));
    cut_trials_.resize(candidates);
}

RolloutSums::RolloutSums(int candidates, std::span<const std::byte> stored) : RolloutSums(candidates) {
    if (stored.size() != bytes().size()) throw Error("the stored sums have the wrong length");
    for (const std::span<std::byte> part :
         {std::as_writable_bytes(std::span(quantities_)), std::as_writable_bytes(std::span(differences_)),
          std::as_writable_bytes(std::span(cut_trials_))}) {
        std::ranges::copy(stored.first(part.size()), part.begin());
        stored = stored.subspan(part.size());
    }
}

std::vector<std::byte> RolloutSums::bytes() const {
    std::vector<std::byte> all;
    for (const std::span<const std::byte> part :
         {std::as_bytes(std::span(quantities_)), std::as_bytes(std::span(differences_)),
          std::as_bytes(std::span(cut_trials_))}) {
        all.insert(all.end(), part.begin(), part.end());
    }
    return all;
}

void RolloutSums::add(const TrialDice& dice, std::span<const int> active, std::span<const Total> totals) {
    const int stratum = stratum_of(dice.roll(0), dice.roll(1));
    const auto fixed = [&](std::size_t place, int index) { return Tally::fixed(totals[place].score.values[index]); };
    for (std::size_t later = 0; later < active.size(); ++later) {
        for (int index = 0; index < kQuantities; ++index) {
            quantities_[active[later]][index].add(stratum, fixed(later, index));
        }
        for (std::size_t earlier = 0; earlier < later; ++earlier) {
            differences_[pair_index(active[later], active[earlier])].add(
                stratum, fixed(later, kEquityQuantity) - fixed(earlier, kEquityQuantity));
        }
        if (totals[later].was_cut != 0) ++cut_trials_[active[later]];
    }
}

void RolloutSums::check_alike(const RolloutSums& other) const {
    if (other.candidates() != candidates()) throw Error("these sums belong to different rollouts");
}

void RolloutSums::merge_candidate(const RolloutSums& other, int candidate) {
    for (int index = 0; index < kQuantities; ++index) {
        quantities_[candidate][index].merge(other.quantities_[candidate][index]);
    }
    cut_trials_[candidate] += other.cut_trials_[candidate];
}

void RolloutSums::merge(const RolloutSums& other) {
    check_alike(other);
    for (int candidate = 0; candidate < candidates(); ++candidate) merge_candidate(other, candidate);
    for (std::size_t pair = 0; pair < differences_.size(); ++pair) differences_[pair].merge(other.differences_[pair]);
}

void RolloutSums::extend(const RolloutSums& range, std::uint64_t first) {
    check_alike(range);
    for (int candidate = 0; candidate < candidates(); ++candidate) {
        if (trials(candidate) == first) merge_candidate(range, candidate);
    }
    for (std::size_t pair = 0; pair < differences_.size(); ++pair) {
        if (differences_[pair].count() == first) differences_[pair].merge(range.differences_[pair]);
    }
}

void RolloutSums::keep_only(std::span<const int> active) {
    for (int dropped = 0; dropped < candidates(); ++dropped) {
        if (std::ranges::find(active, dropped) != active.end()) continue;
        quantities_[dropped] = {};
        cut_trials_[dropped] = 0;
        for (int other = 0; other < candidates(); ++other) {
            if (other != dropped) differences_[pair_index(std::max(other, dropped), std::min(other, dropped))] = {};
        }
    }
}

RolloutSums RolloutSums::widened(int candidates) const {
    if (candidates < this->candidates()) throw Error("a rollout cannot lose candidates");
    RolloutSums wider(candidates);
    std::ranges::copy(quantities_, wider.quantities_.begin());
    std::ranges::copy(differences_, wider.differences_.begin());
    std::ranges::copy(cut_trials_, wider.cut_trials_.begin());
    return wider;
}

const Tally& RolloutSums::quantity(int candidate, int index) const {
    if (candidate < 0 || candidate >= candidates()) throw Error("there is no such candidate");
    return quantities_[candidate][index];
}

const Tally& RolloutSums::difference(int later, int earlier) const {
    if (earlier < 0 || later <= earlier || later >= candidates()) throw Error("there is no such pair of candidates");
    return differences_[pair_index(later, earlier)];
}

}  // namespace nardy
