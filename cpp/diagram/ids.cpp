#include "diagram/ids.h"

#include <algorithm>

#include "base/error.h"

namespace nardy {

Diagram read_id(std::string_view text) {
    if (text.starts_with(kXgidPrefix)) return read_xgid(text.substr(kXgidPrefix.size()));
    // The last letter has four bits to spare. They are zeros in an id, and seldom in a word.
    if (text.size() == kPositionIdSize && std::string_view("AQgw").find(text.back()) != std::string_view::npos) {
        return read_gnu_id(text, {});
    }
    if (text.size() == kPositionIdSize + 1 + kMatchIdSize && text[kPositionIdSize] == ':') {
        return read_gnu_id(text.substr(0, kPositionIdSize), text.substr(kPositionIdSize + 1));
    }
    if (std::ranges::count(text, ':') > 3) return read_xgid(text);
    throw Error(in_quotes(text) +
                " is neither an XGID nor a GNU ID (a position ID of 14 characters, then a match ID of 12)");
}

}  // namespace nardy
