#include "cube/frame.h"

#include <algorithm>

#include "base/error.h"
#include "board/dice.h"

namespace nardy {

Frame Frame::of(const Diagram& diagram, const GameRules& rules) {
    Frame frame{.cube = diagram.cube, .crawford = diagram.crawford, .rules = rules};
    frame.rules.max_cube = diagram.max_cube.value_or(std::max(rules.max_cube, diagram.cube));
    frame.rules.jacoby = rules.jacoby || diagram.jacoby;
    frame.rules.beavers = rules.beavers || diagram.beavers;
    if (diagram.holder) frame.owner = *diagram.holder == diagram.seat ? Owner::Mover : Owner::Opponent;
    if (diagram.length > 0) {
        frame.away = {diagram.length - diagram.score[diagram.seat], diagram.length - diagram.score[1 - diagram.seat]};
    }
    const auto [leader, trailer] = std::minmax(frame.away[0], frame.away[1]);
    // At 1-away 1-away the cube is dead anyway, and programs differ on the flag.
    frame.crawford = frame.crawford && trailer != 1;

    const bool has_dice = diagram.dice[0] != 0 || diagram.dice[1] != 0;
    if (has_dice) Roll::checked(diagram.dice[0], diagram.dice[1]);
    if (diagram.length > 0 && leader <= 0) throw Error("the match is already over at this score");
    if (frame.cube > frame.rules.max_cube) throw Error("the cube is above its limit");
    if (frame.crawford && (leader != 1 || frame.cube != 1 || !rules.crawford || diagram.double_offered)) {
        throw Error("the Crawford game needs the Crawford rule, a player who is 1-away and a cube of 1");
    }
    if (diagram.double_offered && (has_dice || frame.owner == Owner::Opponent)) {
        throw Error("a player cannot double after rolling, or with the opponent's cube");
    }
    return frame;
}

Terms Frame::terms(const MatchEquities& table, bool cubeful) const {
    const int limit = cubeful && !crawford ? rules.max_cube : 1;
    Terms terms{cube, owner, {cube, 2 * cube, 3 * cube}, {limit, limit}, rules.beavers};
    if (is_match()) {
        terms.match.emplace(table, away, cube, rules.crawford);
        terms.cube_limit = {std::min(limit, away[0]), std::min(limit, away[1])};
    } else if (cubeful && rules.jacoby && owner == Owner::Centre) {
        terms.points.fill(cube);
    }
    return terms;
}

}  // namespace nardy
