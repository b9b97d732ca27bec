// Rollouts of a position, of plays and of the cube.
#include "capi/calls.h"
#include "capi/convert.h"

using namespace nardy;
using namespace nardy::capi;

namespace {

static_assert(NARDY_MOST_CANDIDATES == kMostCandidates);

/// A request for the engine, from a caller's options and callback.
template <typename Result>
class Request : public RolloutRequest<Result> {
   public:
    /// `write` copies a result to the caller's structs, and returns the one that `progress` is to see.
    template <typename Write>
    Request(const nardy_rollout_options* options, nardy_progress progress, void* user_data, Write write) {
        const nardy_rollout_options& given = required(options, "options");
        this->trials = given.trials;
        this->settings = {.seed = given.seed,
                          .plies = given.plies,
                          .cube_plies = given.cube_plies,
                          .cubeful = given.cubeful != 0,
                          .variance_reduction = given.variance_reduction != 0,
                          .stop_at_database = given.stop_at_database != 0,
                          .truncate = given.truncate};
        this->report = [this, write](const Result& found) { so_far_ = write(found); };
        this->watch = [this, progress, user_data] {
            if (progress != nullptr && progress(so_far_, user_data) != 0) throw Stopped{};
        };
    }
    Request(const Request&) = delete;
    Request& operator=(const Request&) = delete;

   private:
    const nardy_rollout_result* so_far_ = nullptr;
};

}  // namespace

nardy_rollout_options nardy_default_rollout_options() {
    const RolloutSettings usual;
    return {.trials = kDefaultTrials,
            .seed = usual.seed,
            .plies = usual.plies,
            .cube_plies = usual.cube_plies,
            .truncate = usual.truncate,
            .cubeful = usual.cubeful,
            .variance_reduction = usual.variance_reduction,
            .stop_at_database = usual.stop_at_database};
}

nardy_status nardy_rollout(const nardy_engine* engine, const nardy_situation* situation,
                           const nardy_rollout_options* options, nardy_progress progress, void* user_data,
                           nardy_rollout_result* result, nardy_error* error) {
    return guarded(error, [&] {
        Request<RolloutResult> request(options, progress, user_data, [&](const RolloutResult& found) {
            required(result, "result") = to_c(found);
            return result;
        });
        required(engine, "engine").rollout(situation_of(situation), request);
    });
}

nardy_status nardy_rollout_plays(const nardy_engine* engine, const nardy_situation* situation, const nardy_play* plays,
                                 size_t count, const nardy_rollout_options* options, nardy_progress progress,
                                 void* user_data, nardy_play_rollout* results, nardy_error* error) {
    return guarded(error, [&] {
        // The count is checked first, so that a wild one reads nothing beyond the caller's arrays.
        check_count_of_plays(count);
        const Situation asked = situation_of(situation);
        std::vector<Play> candidates;
        for (const nardy_play& play : array_of(plays, count, "plays"))
            candidates.push_back(play_of(asked.position(), play));

        const auto rows = array_of(results, count, "results");
        const auto write = [&](const std::vector<PlayRollout>& found) {
            std::ranges::transform(found, rows.begin(), [](const PlayRollout& each) {
                const double difference = each.trials > 0 ? each.difference.mean : 0;
                return nardy_play_rollout{to_c(each), difference, each.difference.standard_error};
            });
            return &std::ranges::max_element(rows, {}, &nardy_play_rollout::difference)->result;
        };
        Request<std::vector<PlayRollout>> request(options, progress, user_data, write);
        required(engine, "engine").rollout_plays(asked, candidates, request);
    });
}

nardy_status nardy_rollout_cube(const nardy_engine* engine, const nardy_situation* situation,
                                const nardy_rollout_options* options, nardy_progress progress, void* user_data,
                                nardy_cube_rollout* result, nardy_error* error) {
    return guarded(error, [&] {
        Request<CubeRollout> request(options, progress, user_data, [&](const CubeRollout& found) {
            required(result, "result") = {to_c(found.no_double), to_c(found.double_take),
                                          found.difference.standard_error};
            return &result->no_double;
        });
        required(engine, "engine").rollout_cube(situation_of(situation), request);
    });
}
