#include "cube/conditions.h"

namespace nardy {

std::optional<NoDouble> Conditions::why_no_double(CubeState state) const {
    const int value = cube << state.level;
    if (state.owner == Owner::Opponent) return NoDouble{"opponents_cube", "the opponent owns it"};
    if (crawford) return NoDouble{"crawford", "this is the Crawford game"};
    if (rules.max_cube == 1) {
        // Some programs mean "no limit" by that 0, so whoever gives such an id must be told.
        return NoDouble{"cube_at_limit",
                        "its limit is 1: an XGID that ends in 0 has no cube, so end it in 10 to play with one"};
    }
    if (value >= rules.max_cube) return NoDouble{"cube_at_limit", "it is at its limit"};
    if (is_match() && value >= away[state.player]) {
        return NoDouble{"dead_cube", "winning this game already wins the match"};
    }
    return std::nullopt;
}

}  // namespace nardy
