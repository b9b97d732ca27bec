#include <map>

#include "base/error.h"
#include "bindings/bindings.h"
#include "diagram/ids.h"
#include "diagram/notation.h"
#include "search/many.h"

namespace nardy::bindings {
namespace {

/// The board, then the other fields of a Diagram in their order.
using Fields = std::tuple<py::bytes, int, std::array<int, 2>, int, std::optional<int>, std::array<int, 2>, int, bool,
                          bool, bool, bool, std::optional<int>>;

Fields to_fields(const Diagram& d) {
    return {to_bytes(d.board), d.seat,     d.dice,           d.cube,   d.holder,  d.score,
            d.length,          d.crawford, d.double_offered, d.jacoby, d.beavers, d.max_cube};
}

Diagram to_diagram(const Fields& fields) {
    const auto make = [](const py::bytes& board, auto... rest) { return Diagram{to_position(board).board(), rest...}; };
    return std::apply(make, fields);
}

std::vector<Step> to_steps(const std::vector<std::pair<int, int>>& pairs) {
    std::vector<Step> steps;
    for (const auto& [from, to] : pairs) {
        if (std::min(from, to) < kOff || std::max(from, to) > kBar) throw Error("a step's places are 0 to 25");
        steps.push_back({from, to});
    }
    return steps;
}

/// Empty for anything but text.
std::string_view text_of(py::handle item) {
    py::ssize_t size = 0;
    const char* text = PyUnicode_Check(item.ptr()) ? PyUnicode_AsUTF8AndSize(item.ptr(), &size) : nullptr;
    if (text == nullptr) PyErr_Clear();
    return text == nullptr ? std::string_view() : std::string_view(text, size);
}

/// The parts of Rows. Whatever is not a clean and sound id is left out, for Python to read or to refuse.
py::tuple read_ids(const py::tuple& items, const GameRules& rules) {
    constexpr py::ssize_t kRowsPerWatch = 1 << 14;
    const py::ssize_t size = py::ssize_t_cast(items.size());
    Array<std::uint8_t> boards({size, py::ssize_t{2}, py::ssize_t{kBar}});
    Array<std::uint8_t> dice({size, py::ssize_t{2}});
    Array<std::int32_t> numbers(size);
    const auto board_rows = rows_of<Board>(boards);
    const auto dice_rows = rows_of<Dice>(dice);
    const auto number_rows = rows_of<std::int32_t>(numbers);
    std::map<Frame, int> known;
    std::vector<Frame> frames;
    for (py::ssize_t row = 0; row < size; ++row) {
        if (row % kRowsPerWatch == 0) check_signals();
        number_rows[row] = Rows::kLeftOut;
        dice_rows[row] = {};
        const std::string_view text = text_of(PyTuple_GET_ITEM(items.ptr(), row));
        try {
            if (text.empty()) continue;
            const Diagram diagram = read_id(text);
            const auto [place, is_new] = known.try_emplace(Frame::of(diagram, rules), static_cast<int>(frames.size()));
            if (is_new) frames.push_back(place->first);
            board_rows[row] = diagram.board;
            dice_rows[row] = {static_cast<std::uint8_t>(diagram.dice[0]), static_cast<std::uint8_t>(diagram.dice[1])};
            number_rows[row] = place->second;
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the row stays left out
        }
    }
    return py::make_tuple(boards, dice, numbers, frames);
}

}  // namespace

void bind_diagram(py::module_& module) {
    module.attr("MOST_POINTS") = kMostPoints;
    module.def("read_id", [](std::string_view text) { return to_fields(read_id(text)); });
    module.def("read_ids", &read_ids);
    module.def("write_xgid", [](const Fields& fields) { return write_xgid(to_diagram(fields)); });
    module.def("write_gnu_id", [](const Fields& fields) { return write_gnu_id(to_diagram(fields)); });
    module.def("write_position_id",
               [](std::string_view board) { return write_position_id(to_position(board).board()); });
    module.def("read_move", [](std::string_view word) {
        const WrittenPlay move = read_move(word).value_or(WrittenPlay{});
        py::list steps;
        for (const auto [from, to] : move.steps) steps.append(py::make_tuple(from, to));
        return py::make_tuple(steps, move.starred);
    });
    module.def("routes", [](const std::vector<std::pair<int, int>>& steps) { return routes_of(to_steps(steps)); });
    module.def("write_play", [](const std::vector<std::pair<int, int>>& steps, Bitboard hits) {
        return write_play(to_steps(steps), hits);
    });
}

}  // namespace nardy::bindings
