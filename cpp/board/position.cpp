#include "board/position.h"

#include <algorithm>
#include <string>

#include "board/error.h"

namespace nardy {
namespace {

template <typename Number>
[[noreturn]] void refuse(std::span<const Number, kBar> counts, const std::string& name) {
    int total = 0;
    for (int place = 1; place < kPlaces; ++place) {
        const Number count = counts[place - 1];
        if (static_cast<std::uint64_t>(count) > kCheckers) {
            throw Error("the " + name + " has " + std::to_string(count) + " checkers on " +
                        (place == kBar ? "the bar" : "point " + std::to_string(place)) + "; a side has 0 to 15");
        }
        total += static_cast<int>(count);
    }
    throw Error("the " + name + " has " + std::to_string(total) + " checkers; a side has at most 15");
}

/// One bit for each of eight counts, up to 15, that is at least `least`.
Bitboard at_least(std::uint64_t counts, int least) {
    constexpr std::uint64_t kEachByte = 0x0101010101010101;
    const std::uint64_t flags = (counts + kEachByte * static_cast<std::uint64_t>(16 - least)) >> 4 & kEachByte;
    return static_cast<Bitboard>(flags * 0x0102040810204080 >> 56);
}

template <typename Number>
Side checked_side(std::span<const Number, kBar> counts, const char* name) {
    Side side;
    std::uint64_t all_bits = 0;
    std::uint64_t total = 0;
    std::array<std::uint64_t, 4> words{};
#pragma GCC unroll 25
    for (int place = 1; place < kPlaces; ++place) {
        const auto count = static_cast<std::uint64_t>(counts[place - 1]);
        all_bits |= count;
        total += count;
        words[place / 8] |= count << (8 * (place % 8));
        side.hash += kPlaceKeys[place] * count;
    }
    if (all_bits > kCheckers || total > kCheckers) refuse(counts, name);
    for (int word = 0; word < 4; ++word) {
        side.occupied |= at_least(words[word], 1) << (8 * word);
        side.closed |= at_least(words[word], 2) << (8 * word);
    }
    words[0] |= kCheckers - total;
    side.count = std::bit_cast<Counts>(words);
    return side;
}

template <typename Number>
Position checked_position(std::span<const Number, kBoardSize> board) {
    const Position position{checked_side(board.template first<kBar>(), "mover"),
                            checked_side(board.template last<kBar>(), "opponent")};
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
