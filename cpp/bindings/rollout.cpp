#include "rollout/rollout.h"

#include <algorithm>
#include <optional>

#include "bindings/bindings.h"

namespace nardy::bindings {
namespace {

/// A board, whether it is the other player's turn, whether the cube has been doubled, and whether it may be now.
using StartFields = std::tuple<std::string, bool, bool, bool>;

RolloutJob make_job(const GameRules& rules, const Stakes& stakes, const std::vector<StartFields>& fields,
                    const RolloutSettings& settings) {
    std::vector<Start> starts;
    for (const auto& [board, played, doubled, may_double] : fields) {
        const CubeState cube = doubled ? stakes.start().doubled() : stakes.start();
        starts.push_back({to_position(board), played ? cube.flipped() : cube, may_double});
    }
    return {rules.checkers, stakes, starts, settings};
}

std::optional<RolloutSums> run(Rollout& rollout, std::uint64_t first, std::uint64_t count,
                               const std::vector<int>& active, const py::function& should_stop) {
    const auto watch = [&] {
        with_gil([&] {
            check_signals();
            if (should_stop().cast<bool>()) throw Stopped{};
        });
    };
    try {
        return released([&] { return rollout.run(first, count, active, watch); });
    } catch (const Stopped&) {
        return std::nullopt;
    }
}

std::pair<double, double> to_pair(Estimate estimate) { return {estimate.mean, estimate.standard_error}; }

}  // namespace

void bind_rollout(py::module_& module) {
    using namespace py::literals;
    module.attr("PLAY_VERSION") = kPlayVersion;
    module.attr("MOST_TRIALS") = kMostTrials;
    module.attr("MOST_CANDIDATES") = kMostCandidates;
    module.attr("LONGEST_TRIAL") = kLongestTrial;
    py::class_<RolloutSums>(module, "Sums")
        .def(py::init<int>())
        .def_static("from_bytes",
                    [](int candidates, std::string_view stored) { return RolloutSums(candidates, as_bytes(stored)); })
        .def("to_bytes",
             [](const RolloutSums& sums) {
                 const std::vector<std::byte> bytes = sums.bytes();
                 return py::bytes(reinterpret_cast<const char*>(bytes.data()), bytes.size());
             })
        .def("merge", &RolloutSums::merge)
        .def("extend", &RolloutSums::extend)
        .def("widened", &RolloutSums::widened)
        .def("keep_only", [](RolloutSums& sums, const std::vector<int>& active) { sums.keep_only(active); })
        .def("trials", &RolloutSums::trials)
        .def("cut_trials", &RolloutSums::cut_trials)
        .def("paired_trials", [](const RolloutSums& sums, int candidate, int rival) {
            return sums.difference(std::max(candidate, rival), std::min(candidate, rival)).count();
        });
    py::class_<RolloutSettings>(module, "RolloutSettings")
        .def(py::init<std::uint64_t, int, int, int, bool, bool, bool>(), py::kw_only(), "seed"_a, "plies"_a,
             "cube_plies"_a, "most_turns"_a, "variance_reduction"_a, "stop_at_database"_a, "no_opening_double"_a);
    py::class_<RolloutJob>(module, "RolloutJob")
        .def(py::init(&make_job))
        .def("check", &RolloutJob::check)
        .def("estimates",
             [](const RolloutJob& job, const RolloutSums& sums, int candidate) {
                 std::vector<std::pair<double, double>> estimates;
                 for (const Estimate estimate : job.estimates(sums, candidate)) estimates.push_back(to_pair(estimate));
                 return estimates;
             })
        .def("difference", [](const RolloutJob& job, const RolloutSums& sums, int candidate, int rival) {
            return to_pair(job.difference(sums, candidate, rival));
        });
    py::class_<Rollout>(module, "Rollout").def(py::init<Model, RolloutJob, int>()).def("run", &run);
}

}  // namespace nardy::bindings
