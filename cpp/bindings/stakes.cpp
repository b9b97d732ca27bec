#include "cube/stakes.h"

#include <algorithm>

#include "bindings/bindings.h"
#include "cube/match_equities.h"

namespace nardy::bindings {
namespace {

using LevelFields = std::pair<decltype(Level::win), decltype(Level::may_double)>;

Stakes make_stakes(const std::vector<LevelFields>& fields, int owner, bool beavers) {
    std::vector<Level> levels;
    levels.reserve(fields.size());
    for (const auto& [win, may_double] : fields) levels.push_back({win, may_double});
    return {levels, static_cast<Owner>(std::clamp(owner, 0, 2)), beavers};
}

}  // namespace

void bind_stakes(py::module_& module) {
    module.attr("MOST_LEVELS") = Stakes::kMostLevels;
    py::class_<Stakes>(module, "Stakes").def(py::init(&make_stakes));
    py::class_<MatchEquities>(module, "MatchEquities")
        .def(py::init<const std::vector<std::vector<double>>&, const std::vector<double>&>())
        .def_static("standard", &MatchEquities::standard, py::return_value_policy::reference)
        .def("chance", &MatchEquities::chance);
}

}  // namespace nardy::bindings
