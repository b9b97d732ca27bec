#include <algorithm>
#include <bit>

#include "base/error.h"
#include "diagram/ids.h"

namespace nardy {
namespace {

constexpr std::string_view kBase64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr auto kSixBits = [] {
    std::array<int, 256> values{};
    values.fill(-1);
    for (int value = 0; value < 64; ++value) values[static_cast<std::uint8_t>(kBase64[value])] = value;
    return values;
}();
constexpr int kPositionBits = 80;

/// The bytes of an id as one little-endian number.
class Bits {
   public:
    Bits() = default;
    Bits(std::string_view text, std::size_t size, const char* name) {
        const auto six_bits = [](char letter) { return kSixBits[static_cast<std::uint8_t>(letter)]; };
        if (text.size() != size || std::ranges::any_of(text, [&](char letter) { return six_bits(letter) < 0; })) {
            throw Error(std::string(name) + " is " + std::to_string(size) + " letters, digits, + or /, not " +
                        in_quotes(text));
        }
        for (std::size_t byte = 0; byte < size * 6 / 8; ++byte) {
            const std::size_t letter = byte * 8 / 6;
            const int pair = six_bits(text[letter]) << 6 | six_bits(text[letter + 1]);
            put(static_cast<int>(8 * byte), pair >> (4 - byte * 8 % 6) & 0xFF);
        }
    }

    /// Up to 16 bits. `first` is below 128.
    [[nodiscard]] int get(int first, int width) const {
        const std::uint64_t from_high = first >= 64 ? high_ >> (first - 64) : high_ << 1 << (63 - first);
        return static_cast<int>(((first >= 64 ? 0 : low_ >> first) | from_high) & ((1U << width) - 1));
    }
    void put(int first, int value) {
        const auto word = static_cast<std::uint64_t>(value);
        low_ |= first >= 64 ? 0 : word << first;
        high_ |= first >= 64 ? word << (first - 64) : word >> 1 >> (63 - first);
    }
    [[nodiscard]] int ones() const { return std::popcount(low_) + std::popcount(high_); }

    [[nodiscard]] std::string text(std::size_t size) const {
        std::string letters(size, 'A');
        for (int letter = 0; letter < std::ssize(letters); ++letter) {
            const int first = letter * 6 / 8 * 8;
            const int pair = get(first, 8) << 8 | get(first + 8, 8);
            letters[letter] = kBase64[pair >> (10 - letter * 6 % 8) & 63];
        }
        return letters;
    }

   private:
    std::uint64_t low_ = 0;
    std::uint64_t high_ = 0;
};

/// For each place there is a 1 for each checker and then a 0. The side that is not on roll comes first.
Board read_board(std::string_view position_id) {
    const Bits bits(position_id, kPositionIdSize, "a position ID");
    Board board{};
    std::array<int, 2> totals{};
    for (int place = 0, first = 0; place < kBoardSize && first < kPositionBits; ++place) {
        const int count = std::countr_one(static_cast<unsigned>(bits.get(first, kCheckers + 1)));
        board[(place + kBar) % kBoardSize] = static_cast<std::uint8_t>(count);
        totals[place / kBar] += count;
        first += count + 1;
    }
    if (std::max(totals[0], totals[1]) > kCheckers || totals[0] + totals[1] != bits.ones()) {
        throw Error("the position ID " + std::string(position_id) + " gives a side more than 15 checkers");
    }
    return board;
}

struct MatchField {
    int first;
    int width;
};

constexpr MatchField kCube{0, 4}, kOwner{4, 2}, kSeat{6, 1}, kCrawford{7, 1}, kState{8, 3}, kDeciding{11, 1},
    kDoubled{12, 1}, kFirstDie{15, 3}, kSecondDie{18, 3}, kLength{21, 15}, kTopScore{36, 15}, kBottomScore{51, 15},
    kNoJacoby{66, 1}, kPadding{67, 5};
constexpr int kCentre = 3;
constexpr int kPlaying = 1;
constexpr int kLastState = 4;

}  // namespace

Diagram read_gnu_id(std::string_view position_id, std::string_view match_id) {
    Diagram diagram{read_board(position_id)};
    if (match_id.empty()) return diagram;
    const Bits bits(match_id, kMatchIdSize, "a match ID");
    const auto get = [&](MatchField field) { return bits.get(field.first, field.width); };
    if (get(kPadding) != 0 || get(kOwner) == 2 || get(kState) > kLastState) {
        throw Error("the match ID " + std::string(match_id) + " has an impossible cube owner, game state or ending");
    }
    if (get(kDoubled) != 0 && get(kDeciding) == get(kSeat) && get(kOwner) == 1 - get(kSeat)) {
        throw Error("a GNU ID in the middle of a beaver is not supported: give the cube as it ends up");
    }
    diagram.seat = get(kSeat);
    diagram.dice = {get(kFirstDie), get(kSecondDie)};
    diagram.cube = 1 << get(kCube);
    if (get(kOwner) != kCentre) diagram.holder = get(kOwner);
    diagram.score = {get(kTopScore), get(kBottomScore)};
    diagram.length = get(kLength);
    diagram.crawford = diagram.length > 0 && get(kCrawford) != 0;
    diagram.double_offered = get(kDoubled) != 0;
    diagram.jacoby = diagram.length == 0 && get(kNoJacoby) == 0;
    return diagram;
}

std::string write_position_id(const Board& board) {
    Bits bits;
    for (int place = 0, first = 0; place < kBoardSize; ++place) {
        const int count = board[(place + kBar) % kBoardSize];
        bits.put(first, (1 << count) - 1);
        first += count + 1;
    }
    return bits.text(kPositionIdSize);
}

std::string write_gnu_id(const Diagram& diagram) {
    Bits bits;
    const auto put = [&](MatchField field, int value) { bits.put(field.first, value); };
    put(kCube, std::countr_zero(static_cast<unsigned>(diagram.cube)));
    put(kOwner, diagram.holder.value_or(kCentre));
    put(kSeat, diagram.seat);
    put(kCrawford, diagram.crawford);
    put(kState, kPlaying);
    put(kDeciding, diagram.double_offered ? 1 - diagram.seat : diagram.seat);
    put(kDoubled, diagram.double_offered);
    put(kFirstDie, diagram.dice[0]);
    put(kSecondDie, diagram.dice[1]);
    put(kLength, diagram.length);
    put(kTopScore, written_score(diagram)[0]);
    put(kBottomScore, written_score(diagram)[1]);
    put(kNoJacoby, diagram.length > 0 || !diagram.jacoby);
    return write_position_id(diagram.board) + ':' + bits.text(kMatchIdSize);
}

}  // namespace nardy
