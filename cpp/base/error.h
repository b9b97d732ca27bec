#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>

namespace nardy {

/// Bad input. The message names the cause for people, and the reason names it for programs. Python, C and HTTP all
/// report the same reason, so docs/errors.md lists them once.
class Error : public std::invalid_argument {
   public:
    /// `reason` must be a string literal.
    explicit Error(const std::string& message, const char* reason = "bad_input")
        : std::invalid_argument(message), reason_(reason) {}

    [[nodiscard]] const char* reason() const { return reason_; }

   private:
    const char* reason_;
};

/// The situation is sound, but the rules do not allow what was asked about.
class IllegalAction : public Error {
   public:
    using Error::Error;
};

/// A number or a choice is out of range.
inline Error bad_value(const std::string& message) { return Error(message, "bad_value"); }

/// A user's text for a message: cut short if it is long, with `?` for each byte that is not printable ASCII.
inline std::string in_quotes(std::string_view text) {
    constexpr std::size_t kLongest = 64;
    std::string shown(text.substr(0, kLongest));
    std::ranges::replace_if(shown, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return "'" + shown + (text.size() > kLongest ? "..." : "'");
}

}  // namespace nardy
