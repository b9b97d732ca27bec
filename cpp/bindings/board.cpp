#include <algorithm>

#include "base/error.h"
#include "bindings/bindings.h"
#include "board/batch.h"
#include "board/next_steps.h"
#include "board/written.h"

namespace nardy::bindings {

Position to_position(std::string_view board) {
    if (board.size() != kBoardSize) throw Error("a board is 50 numbers");
    return Position::checked(
        std::span<const std::uint8_t, kBoardSize>(reinterpret_cast<const std::uint8_t*>(board.data()), kBoardSize));
}

py::bytes to_bytes(const Board& board) { return {reinterpret_cast<const char*>(board.data()), board.size()}; }

namespace {

py::list legal_plays(std::string_view board, int first, int second, const GameRules& rules) {
    PlayList plays;
    generate_plays(to_position(board), Roll::checked(first, second), rules.checkers, plays);
    py::list packed(plays.size);
    for (int index = 0; index < plays.size; ++index) packed[index] = plays[index].packed;
    return packed;
}

/// The board after the steps, with the same player on roll; those steps with their dice; and the next ones.
py::tuple steps_so_far(std::string_view board, int first, int second, const GameRules& rules,
                       const std::vector<std::array<int, 3>>& given) {
    std::vector<DieStep> made;
    made.reserve(given.size());
    for (const auto [from, to, die] : given) made.push_back({from, to, die});
    const PlaySoFar so_far = play_so_far(to_position(board), Roll::checked(first, second), rules.checkers, made);
    const auto to_list = [](const std::vector<DieStep>& steps) {
        py::list list;
        for (const auto [from, to, die] : steps) list.append(py::make_tuple(from, to, die));
        return list;
    };
    return py::make_tuple(to_bytes(so_far.position.board()), to_list(so_far.made), to_list(so_far.next));
}

/// A turn is packed as its two dice, then each step's places. A starred place has 128 added.
void fit_turn(const Position& position, std::string_view turn, Rules rules, PlayList& fitting) {
    constexpr int kStar = 128;
    if (turn.size() < 2 || turn.size() % 2 != 0) throw Error("a packed turn is pairs of bytes");
    WrittenPlay written;
    const auto place = [&](std::size_t index) {
        const int byte = static_cast<std::uint8_t>(turn[index]);
        if (byte % kStar > kBar) throw Error("a step's places are 0 to 25");
        written.starred |= bit_if(byte >= kStar, byte % kStar);
        return byte % kStar;
    };
    for (std::size_t index = 2; index < turn.size(); index += 2)
        written.steps.push_back({place(index), place(index + 1)});
    fitting_plays(position, Roll::checked(turn[0], turn[1]), rules, written, fitting);
}

std::vector<std::uint64_t> plays_that_fit(std::string_view board, std::string_view turn, const GameRules& rules) {
    PlayList fitting;
    fit_turn(to_position(board), turn, rules.checkers, fitting);
    std::vector<std::uint64_t> packed;
    for (const Play play : fitting) packed.push_back(play.packed);
    return packed;
}

/// Makes the turns until one is not plainly legal, or would end the game. Gives ten bytes for each, its dice and its
/// packed play, and the board that they lead to.
py::tuple follow(std::string_view board, const std::vector<std::string_view>& turns, const GameRules& rules) {
    Position position = to_position(board);
    PlayList fitting;
    std::string made;
    for (const std::string_view turn : turns) {
        fit_turn(position, turn, rules.checkers, fitting);
        if (fitting.size != 1 || after(position, fitting[0]).is_over()) break;
        position = after(position, fitting[0]);
        made.append(turn.substr(0, 2)).append(reinterpret_cast<const char*>(fitting.begin()), sizeof(Play));
    }
    return py::make_tuple(py::bytes(made), to_bytes(position.board()));
}

py::tuple legal_plays_batch(const Array<std::uint8_t>& boards, const Array<std::uint8_t>& dice,
                            const GameRules& rules) {
    const auto board_rows = view_of<Board>(boards);
    const auto dice_rows = view_of<Dice>(dice);
    if (board_rows.size() != dice_rows.size()) throw Error("each board needs one roll");
    Array<std::int64_t> offsets(std::ssize(board_rows) + 1);
    const auto firsts = rows_of<std::int64_t>(offsets);
    released([&] { count_results(board_rows, dice_rows, rules.checkers, firsts, &check_signals); });
    Array<std::uint8_t> results({static_cast<py::ssize_t>(firsts.back()), py::ssize_t{2}, py::ssize_t{kBar}});
    const auto result_rows = rows_of<Board>(results);
    released([&] { write_results(board_rows, dice_rows, rules.checkers, result_rows, &check_signals); });
    return py::make_tuple(results, offsets);
}

Array<std::int8_t> points_batch(const Array<std::uint8_t>& boards, const GameRules& rules) {
    const auto board_rows = view_of<Board>(boards);
    Array<std::int8_t> points(std::ssize(board_rows));
    const auto point_rows = rows_of<std::int8_t>(points);
    released([&] { write_final_points(board_rows, rules.checkers, point_rows, &check_signals); });
    return points;
}

GameRules make_rules(int hit_and_hide, bool backgammon_on_bar_only, int max_cube, bool jacoby, bool beavers,
                     bool crawford, bool opening_reroll) {
    const Rules checkers{static_cast<HitAndHide>(std::clamp(hit_and_hide, 0, 2)), backgammon_on_bar_only};
    return {checkers, max_cube, jacoby, beavers, crawford, opening_reroll};
}

}  // namespace

void bind_board(py::module_& module) {
    using namespace py::literals;
    py::class_<GameRules>(module, "Rules")
        .def(py::init(&make_rules), py::kw_only(), "hit_and_hide"_a, "backgammon_on_bar_only"_a, "max_cube"_a,
             "jacoby"_a, "beavers"_a, "crawford"_a, "opening_reroll"_a);
    module.def("legal_plays_batch", &legal_plays_batch);
    module.def("points_batch", &points_batch);
    module.def("checked_board", [](const std::array<std::int64_t, kBoardSize>& counts) {
        return to_bytes(Position::checked(counts).board());
    });
    module.def("key", [](std::string_view board) { return to_position(board).key(); });
    module.def("is_race", [](std::string_view board) { return to_position(board).is_race(); });
    module.def("legal_plays", &legal_plays);
    module.def("play_so_far", &steps_so_far);
    module.def("fitting_plays", &plays_that_fit);
    module.def("follow", &follow);
    module.def("after", [](std::string_view board, std::uint64_t play) {
        return to_bytes(checked_after(to_position(board), {play}).board());
    });
}

}  // namespace nardy::bindings
