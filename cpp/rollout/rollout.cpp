#include "rollout/rollout.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/error.h"

namespace nardy {

Rollout::Rollout(Model model, RolloutJob job, int threads)
    : model_(std::move(model)), job_(std::move(job)), players_(std::clamp(threads, 1, kMostThreads)) {
    job_.check();
}

RolloutSums Rollout::run(std::uint64_t first, std::uint64_t count, std::span<const int> active,
                         const std::function<void()>& watch) {
    job_.check_range(first, count, active);
    const std::unique_lock running(running_, std::try_to_lock);
    if (!running || stop_.is_raised()) throw Error("this rollout is busy or was stopped");

    RolloutSums sums(static_cast<int>(job_.starts.size()));
    std::mutex merging;
    std::atomic<std::uint64_t> next = first;
    const auto work = [&](int worker) {
        auto& player = players_[worker];
        if (!player) player = std::make_unique<TrialPlayer>(model_, job_.rules, job_.stakes, job_.settings, stop_);
        RolloutSums own(sums.candidates());
        DiceStream stream(job_.settings.seed, job_.settings.no_opening_double);
        std::array<Total, kMostCandidates> totals;
        for (std::uint64_t trial = next++; trial < first + count; trial = next++) {
            const TrialDice dice = stream.of_trial(trial);
            for (std::size_t index = 0; index < active.size(); ++index)
                totals[index] = player->play(job_.starts[active[index]], dice);
            own.add(dice, active, totals);
        }
        const std::scoped_lock lock(merging);
        sums.merge(own);
    };
    run_workers(static_cast<int>(std::min<std::uint64_t>(players_.size(), count)), stop_, work, watch);
    return sums;
}

}  // namespace nardy
