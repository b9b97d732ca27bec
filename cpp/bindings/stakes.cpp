#include <algorithm>

#include "bindings/bindings.h"
#include "cube/match_values.h"

namespace nardy::bindings {
namespace {

Terms make_terms(int cube, int owner, std::array<int, 3> points, std::array<int, 2> cube_limit, bool beavers,
                 std::optional<MatchValues> match) {
    return {cube, static_cast<Owner>(std::clamp(owner, 0, 2)), points, cube_limit, beavers, match};
}

}  // namespace

void bind_stakes(py::module_& module) {
    using namespace py::literals;
    module.attr("BEAVER_FACTOR") = Stakes::kBeaverFactor;
    py::class_<Stakes>(module, "Stakes").def("is_beavered", &Stakes::is_beavered);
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
        .def("stakes", &Terms::stakes);
}

}  // namespace nardy::bindings
