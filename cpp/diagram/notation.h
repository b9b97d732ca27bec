#pragma once

#include <string>
#include <vector>

#include "board/plays.h"

// Plays in standard notation: `bar/22 13/7*(2) 6/off`. Steps need not be legal, but their places are 0 to 25.
namespace nardy {

using Route = std::vector<int>;

/// The places that each moving checker touches, rearmost checker first.
std::vector<Route> routes_of(std::vector<Step> steps);

std::string write_play(std::vector<Step> steps, Bitboard hits);
std::string write_play(const Position& position, Play play);

}  // namespace nardy
