#pragma once

#include <string>
#include <string_view>

#include "diagram/diagram.h"

// Ids with nothing around them. Finding one in other text is the caller's work.
namespace nardy {

/// Reads an XGID, with or without `XGID=`, a position ID, or one joined to a match ID by a colon.
/// Throws Error, naming the cause, for anything else.
Diagram read_id(std::string_view text);
Diagram read_xgid(std::string_view text);
/// `match_id` may be empty.
Diagram read_gnu_id(std::string_view position_id, std::string_view match_id);

// The writers take a diagram of a situation that can exist.
std::string write_xgid(const Diagram& diagram);
std::string write_gnu_id(const Diagram& diagram);
std::string write_position_id(const Board& board);

constexpr std::size_t kPositionIdSize = 14;
constexpr std::size_t kMatchIdSize = 12;
constexpr std::string_view kXgidPrefix = "XGID=";

}  // namespace nardy
