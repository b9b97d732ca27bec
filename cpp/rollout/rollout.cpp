#include "rollout/rollout.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/error.h"

namespace nardy {

Rollout::Rollout(Model model, Rules rules, Stakes stakes, std::vector<Start> starts, RolloutSettings settings,
                 int threads)
    : model_(std::move(model)),
      rules_(rules),
      stakes_(std::move(stakes)),
      starts_(std::move(starts)),
      settings_(settings) {
    checked_plies(settings.plies);
    checked_plies(settings.cube_plies);
    if (settings.most_turns < 1 || settings.most_turns > kLongestTrial)
        throw Error("a trial is truncated after 1 to 2,000 turns");
    for (const Start& start : starts_) {
        if (start.cube.level < 0 || start.cube.level >= stakes_.size())
            throw Error("a candidate's cube is not in the stakes");
    }
    players_.resize(std::clamp(threads, 1, kMostThreads));
}

RolloutSums Rollout::run(std::uint64_t first, std::uint64_t count, std::span<const int> active,
                         const std::function<void()>& watch) {
    if (first > kMostTrials || count > kMostTrials - first) throw Error("a rollout has at most 1,000,000,000 trials");
    if (active.empty() || active.front() < 0 || active.back() >= std::ssize(starts_) ||
        std::ranges::adjacent_find(active, std::greater_equal{}) != active.end()) {
        throw Error("the active candidates must ascend and exist");
    }
    const std::unique_lock running(running_, std::try_to_lock);
    if (!running || stop_.is_raised()) throw Error("this rollout is busy or was stopped");

    RolloutSums sums(static_cast<int>(starts_.size()));
    std::mutex merging;
    std::atomic<std::uint64_t> next = first;
    const auto work = [&](int worker) {
        auto& player = players_[worker];
        if (!player) player = std::make_unique<TrialPlayer>(model_, rules_, stakes_, settings_, stop_);
        RolloutSums own(sums.candidates());
        DiceStream dice(settings_.seed, settings_.no_opening_double);
        std::array<Outcome, kMostCandidates> outcomes{};
        for (std::uint64_t trial = next++; trial < first + count; trial = next++) {
            dice.start_trial(trial);
            for (std::size_t index = 0; index < active.size(); ++index)
                outcomes[index] = player->play(starts_[active[index]], dice);
            own.add(stratum_of(dice.roll(0), dice.roll(1)), active, outcomes);
        }
        const std::scoped_lock lock(merging);
        sums.merge(own);
    };
    run_workers(static_cast<int>(std::min<std::uint64_t>(players_.size(), count)), stop_, work, watch);
    return sums;
}

}  // namespace nardy
