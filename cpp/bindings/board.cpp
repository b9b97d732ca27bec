#include <algorithm>

#include "base/error.h"
#include "bindings/bindings.h"
#include "board/plays.h"

namespace nardy::bindings {

Position to_position(std::string_view board) {
    if (board.size() != kBoardSize) throw Error("a board is 50 numbers");
    return Position::checked(
        std::span<const std::uint8_t, kBoardSize>(reinterpret_cast<const std::uint8_t*>(board.data()), kBoardSize));
}

py::bytes to_board(const Position& position) {
    std::array<std::uint8_t, kBoardSize> board{};
    position.write(board);
    return {reinterpret_cast<const char*>(board.data()), board.size()};
}

namespace {

py::list legal_plays(std::string_view board, int first, int second, Rules rules) {
    PlayList plays;
    generate_plays(to_position(board), Roll::checked(first, second), rules, plays);
    py::list packed(plays.size);
    for (int index = 0; index < plays.size; ++index) packed[index] = plays[index].packed;
    return packed;
}

py::list plays_reaching(std::string_view board, int first, int second, Rules rules, std::string_view mover) {
    const Position position = to_position(board);
    PlayList plays;
    generate_plays(position, Roll::checked(first, second), rules, plays);
    py::list found;
    for (const Play play : plays) {
        const Position result = after(position, play);
        if (std::ranges::equal(std::span(result.opponent.count).subspan(1, kBar), mover)) {
            found.append(py::make_tuple(play.packed, to_board(result)));
        }
    }
    return found;
}

}  // namespace

void bind_board(py::module_& module) {
    py::class_<Rules>(module, "Rules").def(py::init([](int hit_and_hide, bool backgammon_on_bar_only) {
        return Rules{static_cast<HitAndHide>(std::clamp(hit_and_hide, 0, 2)), backgammon_on_bar_only};
    }));
    module.def("checked_board",
               [](const std::array<std::int64_t, kBoardSize>& counts) { return to_board(Position::checked(counts)); });
    module.def("key", [](std::string_view board) { return to_position(board).key(); });
    module.def("legal_plays", &legal_plays);
    module.def("plays_reaching", &plays_reaching);
    module.def("after", [](std::string_view board, std::uint64_t play) {
        return to_board(checked_after(to_position(board), {play}));
    });
}

}  // namespace nardy::bindings
