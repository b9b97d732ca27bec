#include "bindings/bindings.h"
#include "diagram/ids.h"
#include "diagram/notation.h"

namespace nardy::bindings {
namespace {

Diagram make_diagram(const Position& position, int seat, std::array<int, 2> dice, int cube, std::optional<int> holder,
                     std::array<int, 2> score, int length, bool crawford, bool double_offered, bool jacoby,
                     bool beavers, std::optional<int> max_cube) {
    return {position.board(), seat,     dice,           cube,   holder,  score,
            length,           crawford, double_offered, jacoby, beavers, max_cube};
}

/// The steps of one word of a play, and a bit for each place that has a star. There are no steps if it is no move.
std::pair<std::vector<Step>, Bitboard> steps_of(const py::bytes& word) {
    const WrittenPlay move = read_move(word).value_or(WrittenPlay{});
    return {move.steps, move.starred};
}

}  // namespace

void bind_diagram(py::module_& module) {
    module.attr("MOST_POINTS") = kMostPoints;
    py::class_<Diagram>(module, "Diagram")
        .def(py::init(&make_diagram), "board"_a, "seat"_a, "dice"_a, "cube"_a, "holder"_a, "score"_a, "length"_a,
             "crawford"_a, "double_offered"_a, "jacoby"_a, "beavers"_a, "max_cube"_a)
        .def_static(
            "read", [](const py::bytes& id) { return read_id(id); }, "id"_a)
        .def("xgid", &write_xgid)
        .def("gnu_id", &write_gnu_id)
        .def_property_readonly("board", [](const Diagram& diagram) { return BoardBytes{diagram.board}; })
        .def_readonly("seat", &Diagram::seat)
        .def_readonly("dice", &Diagram::dice)
        .def_readonly("cube", &Diagram::cube)
        .def_readonly("holder", &Diagram::holder)
        .def_readonly("score", &Diagram::score)
        .def_readonly("length", &Diagram::length)
        .def_readonly("crawford", &Diagram::crawford)
        .def_readonly("double_offered", &Diagram::double_offered)
        .def_readonly("jacoby", &Diagram::jacoby)
        .def_readonly("beavers", &Diagram::beavers)
        .def_readonly("max_cube", &Diagram::max_cube);
    module.def(
        "write_position_id", [](const Position& position) { return write_position_id(position.board()); }, "board"_a);
    module.def("read_move", &steps_of, "word"_a);
    module.def("routes", [](const std::vector<Step>& steps) { return routes_of(steps); }, "steps"_a);
    module.def(
        "write_play", [](const std::vector<Step>& steps, Bitboard hits) { return write_play(steps, hits); }, "steps"_a,
        "hits"_a);
}

}  // namespace nardy::bindings
