#include <algorithm>
#include <bit>

#include "base/error.h"
#include "diagram/ids.h"

namespace nardy {
namespace {

/// What programs write as the cube's limit when nobody chose one.
constexpr int kUsualLimit = 10;
constexpr int kMostDoublings = 15;
constexpr int kMostNumber = 999'999;

enum Field { kBoard, kCube, kOwner, kTurn, kDice, kBottomScore, kTopScore, kRules, kLength, kLimit, kFields };
using Fields = std::array<std::string_view, kFields>;

/// A board is most of the text, and is searched as a whole; the other fields are too short for that to pay.
Fields split(std::string_view text) {
    while (text.ends_with(':')) text.remove_suffix(1);
    Fields fields;
    std::size_t first = std::min(text.find(':'), text.size());
    fields[kBoard] = text.substr(0, first++);
    int size = 1;
    for (std::size_t last = first; last <= text.size(); ++last) {
        if (last < text.size() && text[last] != ':') continue;
        if (size < kFields) fields[size] = {text.data() + first, last - first};
        first = last + 1;
        ++size;
    }
    if (size != kFields && size != kFields - 1) {
        throw Error("an XGID has 9 or 10 fields joined by colons, and this has " + std::to_string(size));
    }
    return fields;
}

[[noreturn]] void refuse(std::string_view field, const char* name, int least, int most) {
    throw Error(std::string("the XGID's ") + name + " must be a number from " + std::to_string(least) + " to " +
                std::to_string(most) + ", not " + in_quotes(field));
}

inline int number(std::string_view field, const char* name, int least, int most) {
    const bool is_negative = field.starts_with('-');
    const std::string_view digits = field.substr(is_negative || field.starts_with('+') ? 1 : 0);
    int value = 0;
    for (const char digit : digits) {
        if (digit < '0' || digit > '9' || value > kMostNumber) refuse(field, name, least, most);
        value = 10 * value + (digit - '0');
    }
    if (is_negative) value = -value;
    if (digits.empty() || value < least || value > most) refuse(field, name, least, most);
    return value;
}

struct Letter {
    std::uint8_t bottom = 0;
    std::uint8_t top = 0;
    bool is_known = false;
};

/// With P, for 16, so that the error can say how many checkers there are.
constexpr auto kLetters = [] {
    std::array<Letter, 256> letters{};
    letters['-'] = {0, 0, true};
    for (std::uint8_t count = 1; count <= kCheckers + 1; ++count) {
        letters['A' + count - 1] = {count, 0, true};
        letters['a' + count - 1] = {0, count, true};
    }
    return letters;
}();

/// Letter n is the bottom player's place n, in upper case, and the top player's place 25 - n, in lower case.
Board read_board(std::string_view letters, int seat) {
    const auto letter = [&](int index) { return kLetters[static_cast<std::uint8_t>(letters[index])]; };
    Board board{};
    bool is_known = letters.size() == kPlaces && letter(0).is_known;
    for (int place = 1; place < kPlaces && is_known; ++place) {
        is_known = letter(place).is_known;
        board[(seat == 1 ? 0 : kBar) + place - 1] = letter(place).bottom;
        board[(seat == 1 ? kBar : 0) + place - 1] = letter(kBar - place).top;
    }
    if (!is_known)
        throw Error("an XGID's board is 26 of the characters -, A to O and a to o, not " + in_quotes(letters));
    if (letter(0).bottom != 0 || letter(kBar).top != 0) {
        throw Error("the XGID's board has a checker on the other side's bar");
    }
    return board;
}

std::string write_board(const Board& board, int seat) {
    std::string letters(kPlaces, '-');
    for (int place = 1; place < kPlaces; ++place) {
        const int bottom = board[(seat == 1 ? 0 : kBar) + place - 1];
        const int top = board[(seat == 1 ? kBar : 0) + place - 1];
        if (bottom > 0) letters[place] = static_cast<char>('A' + bottom - 1);
        if (top > 0) letters[kBar - place] = static_cast<char>('a' + top - 1);
    }
    return letters;
}

void read_dice(std::string_view field, Diagram& diagram) {
    const bool is_letter = field.size() == 1;
    diagram.double_offered = is_letter && (field[0] == 'D' || field[0] == 'd');
    if (diagram.double_offered || field == "00" || field == "0") return;
    if (is_letter && field.find_first_of("BRbr") == 0) {
        throw Error("an XGID in the middle of a beaver or raccoon is not supported: give the cube as it ends up");
    }
    std::string digits(field);
    std::erase_if(digits, [](char letter) { return letter == '-' || letter == ','; });
    if (digits.size() == 2) diagram.dice = {digits[0] - '0', digits[1] - '0'};
    if (!std::ranges::all_of(diagram.dice, [](int die) { return die >= 1 && die <= 6; })) {
        throw Error("the XGID's dice are " + in_quotes(field) + ", but a die shows 1 to 6");
    }
}

int doublings(int cube) { return std::countr_zero(static_cast<unsigned>(cube)); }

}  // namespace

Diagram read_xgid(std::string_view text) {
    const Fields fields = split(text);
    Diagram diagram;
    read_dice(fields[kDice], diagram);
    const int turn = number(fields[kTurn], "turn", -1, 1);
    if (turn == 0) throw Error("the XGID's turn must be 1 or -1, not 0");
    diagram.seat = turn == 1 ? 1 : 0;
    diagram.board = read_board(fields[kBoard], diagram.seat);
    diagram.score = {number(fields[kTopScore], "score", 0, kMostNumber),
                     number(fields[kBottomScore], "score", 0, kMostNumber)};
    diagram.length = number(fields[kLength], "match length", 0, kMostPoints);

    const bool is_match = diagram.length > 0;
    const int flags = number(fields[kRules], "rules field", 0, is_match ? 1 : 3);
    diagram.crawford = is_match && flags != 0;
    diagram.jacoby = !is_match && (flags & 1) != 0;
    diagram.beavers = !is_match && (flags & 2) != 0;

    const int cube = number(fields[kCube], "cube", 0, kMostDoublings);
    diagram.cube = 1 << cube;
    if (const int owner = number(fields[kOwner], "cube owner", -1, 1); owner != 0) diagram.holder = owner == 1 ? 1 : 0;
    const int limit = fields[kLimit].empty() ? kUsualLimit : number(fields[kLimit], "cube limit", 0, kMostDoublings);
    // A limit of 0 means that there is no cube. With a turned cube, it can only be a way to write "no limit".
    const bool is_open = limit == 0 ? cube > 0 : limit == kUsualLimit && cube <= limit;
    if (!is_open) diagram.max_cube = 1 << limit;
    return diagram;
}

std::string write_xgid(const Diagram& diagram) {
    std::string text = std::string(kXgidPrefix) + write_board(diagram.board, diagram.seat);
    const auto add = [&](int value) { text.append(":").append(std::to_string(value)); };
    const auto sign = [](int seat) { return seat == 1 ? 1 : -1; };
    add(doublings(diagram.cube));
    add(diagram.holder ? sign(*diagram.holder) : 0);
    add(sign(diagram.seat));
    text.append(":").append(diagram.double_offered ? "D"
                                                   : std::to_string(diagram.dice[0]) + std::to_string(diagram.dice[1]));
    add(written_score(diagram)[1]);
    add(written_score(diagram)[0]);
    const int money_flags = (diagram.jacoby ? 1 : 0) + (diagram.beavers ? 2 : 0);
    add(diagram.length > 0 ? static_cast<int>(diagram.crawford) : money_flags);
    add(diagram.length);
    add(diagram.max_cube ? doublings(*diagram.max_cube) : kUsualLimit);
    return text;
}

}  // namespace nardy
