// Rollouts of a position, of plays and of the cube.
#include <chrono>
#include <numeric>

#include "capi/calls.h"
#include "capi/situation.h"
#include "rollout/rollout.h"

using namespace nardy;
using namespace nardy::capi;

namespace {

static_assert(NARDY_MOST_CANDIDATES == kMostCandidates);

/// A rollout as it stands.
struct SoFar {
    const RolloutJob& job;
    const RolloutSums& sums;

    [[nodiscard]] nardy_rollout_result result_of(int candidate) const {
        const auto [equity, win, gammon, backgammon, lose_gammon, lose_backgammon] = job.estimates(sums, candidate);
        return {sums.trials(candidate),
                {{win.mean, gammon.mean, backgammon.mean, lose_gammon.mean, lose_backgammon.mean}, equity.mean},
                equity.standard_error};
    }

    [[nodiscard]] Estimate difference_of(int candidate, int rival) const {
        return job.difference(sums, candidate, rival);
    }
};

/// What the three kinds have in common.
struct Run {
    const nardy_engine* engine;
    const nardy_rollout_options& options;
    nardy_progress progress;
    void* user_data;

    /// Runs in ranges of a tenth of a second or so. After each, `report` writes the caller's results and returns the
    /// one that `progress` is to see.
    template <typename Report>
    void operator()(const Question& question, const std::vector<Start>& starts, Report report) const {
        if (options.trials < 1 || options.trials > kMostTrials) throw Error("trials must be 1 to 1,000,000,000");
        const auto& [model, threads] = required(engine, "engine");
        const RolloutSettings settings{options.seed,
                                       options.plies,
                                       options.cube_plies,
                                       options.truncate == 0 ? kLongestTrial : options.truncate,
                                       options.variance_reduction != 0,
                                       options.stop_at_database != 0};
        const RolloutJob job{question.rules, question.stakes, starts, settings};
        Rollout rollout(model, job, threads);
        RolloutSums sums(static_cast<int>(starts.size()));
        std::vector<int> all(starts.size());
        std::iota(all.begin(), all.end(), 0);

        const nardy_rollout_result* so_far = report(SoFar{job, sums});
        const auto watch = [&] {
            if (progress != nullptr && progress(so_far, user_data) != 0) throw Stopped{};
        };
        for (std::uint64_t range = std::uint64_t{4} * threads; so_far->trials < options.trials;) {
            watch();
            const auto began = std::chrono::steady_clock::now();
            sums.merge(rollout.run(so_far->trials, std::min(range, options.trials - so_far->trials), all, watch));
            so_far = report(SoFar{job, sums});
            if (std::chrono::steady_clock::now() - began < std::chrono::milliseconds(70)) range *= 2;
        }
    }
};

}  // namespace

nardy_rollout_options nardy_default_rollout_options() { return {1296, 0, 0, 0, 0, 1, 1, 1}; }

nardy_status nardy_rollout(const nardy_engine* engine, const nardy_situation* situation,
                           const nardy_rollout_options* options, nardy_progress progress, void* user_data,
                           nardy_rollout_result* result, nardy_error* error) {
    return guarded(error, [&] {
        const Run run{engine, required(options, "options"), progress, user_data};
        const Question question(situation, options->cubeful != 0);
        run(question, {{question.position, question.stakes.start()}}, [&](const SoFar& found) {
            required(result, "result") = found.result_of(0);
            return result;
        });
    });
}

nardy_status nardy_rollout_plays(const nardy_engine* engine, const nardy_situation* situation, const nardy_play* plays,
                                 size_t count, const nardy_rollout_options* options, nardy_progress progress,
                                 void* user_data, nardy_play_rollout* results, nardy_error* error) {
    return guarded(error, [&] {
        if (count < 1 || count > kMostCandidates) throw Error("a rollout compares 1 to 32 plays");
        const Run run{engine, required(options, "options"), progress, user_data};
        const Question question(situation, options->cubeful != 0);
        std::vector<Start> starts;
        for (const nardy_play& play : array_of(plays, count, "plays")) {
            starts.push_back(
                {after(question.position, play_of(question.position, play)), question.stakes.start().flipped()});
        }
        const auto rows = array_of(results, count, "results");
        run(question, starts, [&](const SoFar& found) {
            int leader = 0;
            for (int index = 0; index < found.sums.candidates(); ++index) {
                rows[index].result = found.result_of(index);
                if (rows[index].result.evaluation.equity > rows[leader].result.evaluation.equity) leader = index;
            }
            for (int index = 0; index < found.sums.candidates(); ++index) {
                const Estimate difference = found.difference_of(index, leader);
                rows[index].difference = difference.mean;
                rows[index].difference_error = difference.standard_error;
            }
            return &rows[leader].result;
        });
    });
}

nardy_status nardy_rollout_cube(const nardy_engine* engine, const nardy_situation* situation,
                                const nardy_rollout_options* options, nardy_progress progress, void* user_data,
                                nardy_cube_rollout* result, nardy_error* error) {
    return guarded(error, [&] {
        const Run run{engine, required(options, "options"), progress, user_data};
        if (options->cubeful == 0) throw Error("the cube action needs a cubeful rollout");
        const Question question(situation);
        const CubeState cube = question.stakes.start();
        if (!question.stakes.may_double(cube) || question.position.is_over()) throw Error("the cube is not available");
        run(question, {{question.position, cube, false}, {question.position, cube.doubled()}}, [&](const SoFar& found) {
            nardy_rollout_result taken = found.result_of(1);
            double difference_error = found.difference_of(1, 0).standard_error;
            if (question.stakes.is_beavered(static_cast<float>(taken.evaluation.equity), 0)) {
                // The paired difference covers the stake of a take, and the error of the rest is added to it.
                difference_error += (Stakes::kBeaverFactor - 1) * taken.standard_error;
                taken.evaluation.equity *= Stakes::kBeaverFactor;
                taken.standard_error *= Stakes::kBeaverFactor;
            }
            required(result, "result") = {found.result_of(0), taken, difference_error};
            return &result->no_double;
        });
    });
}
