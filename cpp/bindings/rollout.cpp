#include "rollout/rollout.h"

#include <optional>

#include "bindings/bindings.h"

namespace nardy::bindings {
namespace {

/// A board, whether it is the other player's turn, whether the cube has been doubled, and whether it may be now.
using StartFields = std::tuple<std::string, bool, bool, bool>;

std::unique_ptr<Rollout> make_rollout(const Model& model, Rules rules, const Stakes& stakes,
                                      const std::vector<StartFields>& fields, std::uint64_t seed, int plies,
                                      int cube_plies, std::optional<int> truncate, bool variance_reduction,
                                      bool stop_at_database, bool no_opening_double, int threads) {
    std::vector<Start> starts;
    for (const auto& [board, played, doubled, may_double] : fields) {
        const CubeState cube = doubled ? stakes.start().doubled() : stakes.start();
        starts.push_back({to_position(board), played ? cube.flipped() : cube, may_double});
    }
    const RolloutSettings settings{seed,
                                   plies,
                                   cube_plies,
                                   truncate.value_or(kLongestTrial),
                                   variance_reduction,
                                   stop_at_database,
                                   no_opening_double};
    return std::make_unique<Rollout>(model, rules, stakes, starts, settings, threads);
}

std::optional<RolloutSums> run(Rollout& rollout, std::uint64_t first, std::uint64_t count,
                               const std::vector<int>& active, const py::function& should_stop) {
    const py::gil_scoped_release released;
    try {
        return rollout.run(first, count, active, [&] {
            const py::gil_scoped_acquire held;
            if (PyErr_CheckSignals() != 0) throw py::error_already_set();
            if (should_stop().cast<bool>()) throw Stopped{};
        });
    } catch (const Stopped&) {
        return std::nullopt;
    }
}

py::tuple to_tuple(const Tally& tally, bool no_opening_double) {
    const Estimate estimate = tally.estimate(first_throws(no_opening_double));
    return py::make_tuple(estimate.mean, estimate.standard_error);
}

}  // namespace

void bind_rollout(py::module_& module) {
    module.attr("MOST_TRIALS") = kMostTrials;
    module.attr("MOST_CANDIDATES") = kMostCandidates;
    module.attr("LONGEST_TRIAL") = kLongestTrial;
    py::class_<RolloutSums>(module, "Sums")
        .def(py::init<int>())
        .def(
            py::init([](int candidates, std::string_view stored) { return RolloutSums(candidates, as_bytes(stored)); }))
        .def("to_bytes",
             [](const RolloutSums& sums) {
                 return py::bytes(reinterpret_cast<const char*>(sums.bytes().data()), sums.bytes().size());
             })
        .def("merge", &RolloutSums::merge)
        .def("trials", [](const RolloutSums& sums, int candidate) { return sums.quantity(candidate, 0).count(); })
        .def("estimates",
             [](const RolloutSums& sums, int candidate, bool no_opening_double) {
                 py::list estimates;
                 for (int index = 0; index < kQuantities; ++index)
                     estimates.append(to_tuple(sums.quantity(candidate, index), no_opening_double));
                 return estimates;
             })
        .def("difference", [](const RolloutSums& sums, int later, int earlier, bool no_opening_double) {
            return to_tuple(sums.difference(later, earlier), no_opening_double);
        });
    py::class_<Rollout>(module, "Rollout").def(py::init(&make_rollout)).def("run", &run);
}

}  // namespace nardy::bindings
