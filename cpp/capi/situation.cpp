#include "capi/situation.h"

#include <algorithm>
#include <bit>

#include "base/error.h"

namespace nardy::capi {
namespace {

bool is_cube_value(int value) {
    return value > 0 && value <= 1 << 15 && std::has_single_bit(static_cast<unsigned>(value));
}

void check_max_cube(const nardy_rules& rules) {
    if (!is_cube_value(rules.max_cube)) throw Error("max_cube must be a power of two, 1 to 32768");
}

/// With the player on roll in seat 0, and no checkers.
Diagram diagram_of(const nardy_situation& s) {
    if (!is_cube_value(s.cube_value) || s.cube_value > s.rules.max_cube)
        throw Error("cube_value must be a power of two, 1 to max_cube");
    if (s.cube_owner < NARDY_CUBE_CENTRE || s.cube_owner > NARDY_CUBE_OPPONENT)
        throw Error("cube_owner is not a NARDY_CUBE_ value");
    if (s.match_length < 0 || s.mover_score < 0 || s.opponent_score < 0)
        throw Error("a score or match length is negative");
    return {.seat = 0,
            .cube = s.cube_value,
            .holder = s.cube_owner == NARDY_CUBE_CENTRE ? std::nullopt : std::optional(s.cube_owner - NARDY_CUBE_MOVER),
            .score = {s.mover_score, s.opponent_score},
            .length = s.match_length,
            .crawford = s.crawford != 0};
}

}  // namespace

Position position_of(const nardy_situation& situation) {
    Board board{};
    std::ranges::copy(situation.position.mover, board.begin());
    std::ranges::copy(situation.position.opponent, board.begin() + kBar);
    return Position::checked(board);
}

GameRules rules_of(const nardy_rules& rules) {
    if (rules.hit_and_hide < NARDY_HIT_AND_HIDE_ALLOWED || rules.hit_and_hide > NARDY_HIT_AND_HIDE_NEVER) {
        throw Error("hit_and_hide is not a NARDY_HIT_AND_HIDE_ value");
    }
    return {{static_cast<HitAndHide>(rules.hit_and_hide), rules.backgammon_on_bar_only != 0},
            rules.max_cube,
            rules.jacoby != 0,
            rules.beavers != 0,
            rules.crawford != 0};
}

Stakes stakes_of(const nardy_situation& situation, bool cubeful) {
    check_max_cube(situation.rules);
    return Frame::of(diagram_of(situation), rules_of(situation.rules))
        .terms(MatchEquities::standard(), cubeful)
        .stakes();
}

nardy_situation situation_of(const Diagram& diagram, const nardy_rules& rules) {
    check_max_cube(rules);
    const Frame frame = Frame::of(diagram, rules_of(rules));
    Position::checked(diagram.board);
    nardy_situation situation{};
    std::copy_n(diagram.board.begin(), kBar, situation.position.mover);
    std::copy_n(diagram.board.begin() + kBar, kBar, situation.position.opponent);
    situation.cube_value = frame.cube;
    situation.cube_owner = static_cast<int>(frame.owner);
    situation.match_length = diagram.length;
    situation.mover_score = diagram.score[diagram.seat];
    situation.opponent_score = diagram.score[1 - diagram.seat];
    situation.crawford = frame.crawford;
    situation.rules = rules;
    situation.rules.max_cube = frame.rules.max_cube;
    situation.rules.jacoby = frame.rules.jacoby;
    situation.rules.beavers = frame.rules.beavers;
    return situation;
}

}  // namespace nardy::capi
