#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "board/written.h"

// Plays in standard notation: `bar/22 13/7*(2) 6/off`. Steps need not be legal, but their places are 0 to 25.
namespace nardy {

using Route = std::vector<int>;

/// The places that each moving checker touches, rearmost checker first.
std::vector<Route> routes_of(std::vector<Step> steps);

std::string write_play(std::vector<Step> steps, Bitboard hits);
std::string write_play(const Position& position, Play play);

/// Reads one checker's move in lower case, such as `bar/22*/16`, `13/7(2)` or `6/o*x2`. Empty for anything else.
std::optional<WrittenPlay> read_move(std::string_view word);
/// Reads moves with spaces or commas between them. Throws Error for anything else.
WrittenPlay read_play(std::string_view text);

}  // namespace nardy
