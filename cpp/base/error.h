#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>

namespace nardy {

/// Bad input. The message names the cause and is fit to show to a user.
class Error : public std::invalid_argument {
   public:
    using std::invalid_argument::invalid_argument;
};

/// A user's text for a message: cut short if it is long, with `?` for each byte that is not printable ASCII.
inline std::string in_quotes(std::string_view text) {
    constexpr std::size_t kLongest = 64;
    std::string shown(text.substr(0, kLongest));
    std::ranges::replace_if(shown, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return "'" + shown + (text.size() > kLongest ? "..." : "'");
}

}  // namespace nardy
