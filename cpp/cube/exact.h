#pragma once

#include "cube/stakes.h"
#include "eval/bearoff.h"

// Which positions have a value that no search and no further play could improve.
namespace nardy {

/// Whether the two-sided database holds the position's equities, now and after as many as `doubles` more doubles. It
/// was made for money with no limit, so it serves any other stakes only if the cube is dead.
inline bool is_in_the_database(const Position& position, const Stakes& stakes, CubeState cube, int doubles) {
    return is_exact_bearoff(position) && (stakes.is_dead(cube) || stakes.is_unlimited(cube.level + doubles));
}

/// Whether 0-ply gives those equities exactly.
inline bool is_known_exactly(const Position& position, const Stakes& stakes, CubeState cube, int doubles) {
    return position.is_over() || is_small_ending(position) || is_in_the_database(position, stakes, cube, doubles);
}

}  // namespace nardy
