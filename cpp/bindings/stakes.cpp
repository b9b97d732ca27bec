#include <algorithm>

#include "bindings/bindings.h"
#include "cube/match_values.h"

namespace nardy::bindings {
namespace {

Owner to_owner(int owner) { return static_cast<Owner>(std::clamp(owner, 0, 2)); }

Terms make_terms(int cube, int owner, std::array<int, 3> points, std::array<int, 2> cube_limit, bool beavers,
                 std::optional<MatchValues> match) {
    return {cube, to_owner(owner), points, cube_limit, beavers, match};
}

Frame make_frame(std::array<int, 2> away, int cube, int owner, bool crawford, const GameRules& rules) {
    return {away, cube, to_owner(owner), crawford, rules};
}

}  // namespace

void bind_stakes(py::module_& module) {
    using namespace py::literals;
    module.attr("BEAVER_FACTOR") = Stakes::kBeaverFactor;
    module.attr("ACTION_NAMES") = kActionNames;
    py::class_<Stakes>(module, "Stakes")
        .def("is_beavered", &Stakes::is_beavered)
        .def("action", [](const Stakes& stakes, float no_double, float double_take, float double_pass) {
            return kActionNames[CubeAction::of({no_double, double_take, double_pass}, stakes, stakes.start()).index()];
        });
    py::class_<Frame>(module, "Frame")
        .def(py::init(&make_frame))
        .def_property_readonly("max_cube", [](const Frame& frame) { return frame.rules.max_cube; });
    py::class_<MatchEquities>(module, "MatchEquities")
        .def(py::init<const std::vector<std::vector<double>>&, const std::vector<double>&>())
        .def_static("standard", &MatchEquities::standard, py::return_value_policy::reference)
        .def("chance", &MatchEquities::chance);
    py::class_<MatchValues>(module, "MatchValues")
        .def(py::init<const MatchEquities&, std::array<int, 2>, int, bool>(), py::keep_alive<1, 2>())
        .def("winning_chance", &MatchValues::winning_chance);
    py::class_<Terms>(module, "Terms")
        .def(py::init(&make_terms), py::kw_only(), "cube"_a, "owner"_a, "points"_a, "cube_limit"_a, "beavers"_a,
             "match"_a, py::keep_alive<1, 7>())
        .def("worth", &Terms::worth)
        .def("cubeless_equity",
             [](const Terms& terms, const std::array<double, 5>& chances) { return terms.worths().equity(chances); })
        .def("stakes", &Terms::stakes);
}

}  // namespace nardy::bindings
