#include "board/position.h"

#include <algorithm>
#include <string>

#include "board/error.h"

namespace nardy {
namespace {

[[noreturn]] void refuse_count(const char* name, std::int64_t count, int place) {
    throw Error(std::string("the ") + name + " has " + std::to_string(count) + " checkers on " +
                (place == kBar ? "the bar" : "point " + std::to_string(place)) + "; a side has 0 to 15");
}

template <typename Number>
Side checked_side(std::span<const Number, kBar> counts, const char* name) {
    int total = 0;
    Side side;
    for (int place = 1; place < kPlaces; ++place) {
        const auto count = static_cast<std::uint64_t>(counts[place - 1]);
        if (count > kCheckers) refuse_count(name, counts[place - 1], place);
        total += static_cast<int>(count);
        side.count[place] = static_cast<std::uint8_t>(count);
        side.occupied |= Bitboard{count > 0} << place;
        side.closed |= Bitboard{count > 1} << place;
        side.hash += kPlaceKeys[place] * count;
    }
    if (total > kCheckers) {
        throw Error(std::string("the ") + name + " has " + std::to_string(total) + " checkers; a side has at most 15");
    }
    side.count[kOff] = static_cast<std::uint8_t>(kCheckers - total);
    return side;
}

template <typename Number>
Position checked_position(std::span<const Number, kBoardSize> board) {
    const Position position{checked_side(board.template first<kBar>(), "mover"), checked_side(board.template last<kBar>(), "opponent")};
    if (const Bitboard shared = position.mover.occupied & mirrored(position.opponent.occupied); shared != 0) {
        throw Error("both sides have checkers on the mover's point " + std::to_string(lowest(shared)));
    }
    if (position.mover.occupied == 0 && position.opponent.occupied == 0) {
        throw Error("neither side has a checker on the board");
    }
    return position;
}

}  // namespace

Position Position::start() {
    Side side;
    for (const int point : {24, 24, 13, 13, 13, 13, 13, 8, 8, 8, 6, 6, 6, 6, 6}) side.move(kOff, point);
    return {side, side};
}

Position Position::checked(std::span<const std::int64_t, kBoardSize> board) { return checked_position(board); }

Position Position::checked(std::span<const std::uint8_t, kBoardSize> board) { return checked_position(board); }

void Position::write(std::span<std::uint8_t, kBoardSize> board) const {
    std::copy_n(mover.count.begin() + 1, kBar, board.begin());
    std::copy_n(opponent.count.begin() + 1, kBar, board.begin() + kBar);
}

}  // namespace nardy
