// An engine's rollouts that run to a given number of trials.
#include <algorithm>
#include <chrono>
#include <numeric>

#include "base/error.h"
#include "base/pace.h"
#include "engine/engine.h"
#include "rollout/rollout.h"

namespace nardy {
namespace {

constexpr double kSecondsPerReport = 0.1;
/// With fewer, slow trials would leave threads idle at the end of every range.
constexpr std::uint64_t kLeastTrialsPerThread = 4;

std::vector<int> every_candidate(const RolloutJob& job) {
    std::vector<int> candidates(job.candidates());
    std::iota(candidates.begin(), candidates.end(), 0);
    return candidates;
}

}  // namespace

template <typename Result, typename Summary>
void Engine::roll_out(const RolloutJob& job, const RolloutRequest<Result>& request, Summary summary) const {
    if (request.trials < 1 || request.trials > kMostTrials) throw bad_value("trials must be 1 to 1,000,000,000");
    Rollout rollout(model_, job.trials(), threads_);
    RolloutSums sums(job.candidates());
    const std::vector<int> active = every_candidate(job);
    request.report(summary(sums));

    Pace pace;
    for (std::uint64_t done = 0; done < request.trials;) {
        if (request.watch) request.watch();
        const std::uint64_t wanted = std::max(pace.items_in(kSecondsPerReport), kLeastTrialsPerThread * threads_);
        const std::uint64_t count = std::min(wanted, request.trials - done);
        const auto began = std::chrono::steady_clock::now();
        sums.merge(rollout.run(done, count, active, request.watch));
        pace.learn(count, std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
        done += count;
        request.report(summary(sums));
    }
}

void Engine::rollout(const Situation& situation, const RolloutRequest<RolloutResult>& request) const {
    const auto job = RolloutJob::of_position(situation, *table_, request.settings);
    roll_out(job, request, [&](const RolloutSums& sums) { return job.result(sums, 0); });
}

void Engine::rollout_plays(const Situation& situation, std::span<const Play> plays,
                           const RolloutRequest<std::vector<PlayRollout>>& request) const {
    std::vector<Position> results;
    for (const Play play : plays) results.push_back(checked_after(situation.position(), play));
    const auto job = RolloutJob::of_plays(situation, results, *table_, request.settings);
    roll_out(job, request, [&](const RolloutSums& sums) { return job.play_results(sums, every_candidate(job)); });
}

void Engine::rollout_cube(const Situation& situation, const RolloutRequest<CubeRollout>& request) const {
    const auto job = RolloutJob::of_cube(situation, *table_, request.settings);
    roll_out(job, request, [&](const RolloutSums& sums) { return job.cube_result(sums); });
}

}  // namespace nardy
