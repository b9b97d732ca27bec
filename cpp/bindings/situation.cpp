#include "bindings/bindings.h"

namespace nardy::bindings {
namespace {

Situation make_situation(const BoardBytes& board, std::array<int, 2> dice, int cube, Owner owner,
                         std::array<int, 2> score, int match_length, bool crawford, bool double_offered,
                         const GameRules& rules) {
    return Situation({board.board, dice, cube, owner, score, match_length, crawford, double_offered, rules});
}

}  // namespace

void bind_situation(py::module_& module) {
    py::native_enum<Owner>(module, "Owner", "enum.IntEnum")
        .value("centre", Owner::Centre)
        .value("mover", Owner::Mover)
        .value("opponent", Owner::Opponent)
        .finalize();
    py::class_<Situation>(module, "Situation")
        .def(py::init(&make_situation), "board"_a, "dice"_a, "cube"_a, "owner"_a, "score"_a, "match_length"_a,
             "crawford"_a, "double_offered"_a, "rules"_a)
        .def_property_readonly("crawford", [](const Situation& situation) { return situation.conditions().crawford; })
        .def_property_readonly("warning",
                               [](const Situation& situation) { return cube_warning(situation.conditions()); })
        .def("roll_to_play", [](const Situation& situation) { return roll_to_play(situation.roll()); })
        .def("with_roll", &Situation::with_roll, "dice"_a)
        .def("check_may_double", &Situation::check_may_double);
    py::class_<MatchEquities>(module, "MatchEquities")
        .def(py::init<const std::vector<std::vector<double>>&, const std::vector<double>&>(), "before_crawford"_a,
             "after_crawford"_a)
        .def_static("standard", &MatchEquities::standard, py::return_value_policy::reference)
        .def("chance", &MatchEquities::chance, "away"_a, "other_away"_a, "after_crawford"_a);
}

}  // namespace nardy::bindings
