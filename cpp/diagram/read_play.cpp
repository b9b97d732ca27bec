#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/error.h"
#include "diagram/notation.h"

namespace nardy {
namespace {

bool drop_suffix(std::string_view& word, std::string_view suffix) {
    if (!word.ends_with(suffix)) return false;
    word.remove_suffix(suffix.size());
    return true;
}

int drop_count(std::string_view& word) {
    for (int times = 1; times <= 4; ++times) {
        const std::string digit = std::to_string(times);
        if (drop_suffix(word, "(" + digit + ")") || drop_suffix(word, "x" + digit)) return times;
    }
    return 1;
}

std::optional<int> read_place(std::string_view name) {
    if (name == "bar" || name == "b") return kBar;
    if (name == "off" || name == "o") return kOff;
    unsigned place = 0;
    const auto [end, failure] = std::from_chars(name.data(), name.data() + name.size(), place);
    if (name.size() > 2 || failure != std::errc{} || end != name.data() + name.size() || place > kBar)
        return std::nullopt;
    return static_cast<int>(place);
}

}  // namespace

std::optional<WrittenPlay> read_move(std::string_view word) {
    const bool ends_in_star = drop_suffix(word, "*");
    const int times = drop_count(word);
    WrittenPlay once;
    std::optional<int> last;
    for (std::size_t begin = 0; begin <= word.size();) {
        std::string_view name = word.substr(begin, word.find('/', begin) - begin);
        begin += name.size() + 1;
        const bool is_starred = drop_suffix(name, "*") || (ends_in_star && begin > word.size());
        const std::optional<int> place = read_place(name);
        if (!place || last == kOff) return std::nullopt;
        if (last) once.steps.push_back({*last, *place});
        once.starred |= bit_if(is_starred, *place);
        last = place;
    }
    WrittenPlay move{{}, once.starred};
    for (int time = 0; time < times; ++time) move.steps.insert(move.steps.end(), once.steps.begin(), once.steps.end());
    return move.steps.empty() ? std::nullopt : std::optional(move);
}

WrittenPlay read_play(std::string_view text) {
    constexpr std::size_t kLongest = 100;
    constexpr std::string_view kGaps = " ,\t\r\n";
    if (text.size() > kLongest) throw Error(in_quotes(text) + " is too long to be a play", "malformed_play");
    WrittenPlay play;
    for (std::size_t begin = text.find_first_not_of(kGaps); begin < text.size();) {
        std::string word(text.substr(begin, text.find_first_of(kGaps, begin) - begin));
        std::ranges::transform(word, word.begin(), [](unsigned char letter) { return std::tolower(letter); });
        const std::optional<WrittenPlay> move = read_move(word);
        if (!move)
            throw Error("cannot read " + in_quotes(word) + " as a move; write moves like 8/5, bar/22, 6/off or 13/7(2)",
                        "malformed_play");
        play.steps.insert(play.steps.end(), move->steps.begin(), move->steps.end());
        play.starred |= move->starred;
        begin = text.find_first_not_of(kGaps, begin + word.size());
    }
    return play;
}

}  // namespace nardy
