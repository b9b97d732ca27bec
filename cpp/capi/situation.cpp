#include "capi/situation.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "cube/match_values.h"

namespace nardy::capi {
namespace {

bool is_cube_value(int value) {
    return value > 0 && value <= 1 << 15 && std::has_single_bit(static_cast<unsigned>(value));
}

void check_cube_and_score(const nardy_situation& s) {
    if (!is_cube_value(s.rules.max_cube)) throw Error("max_cube must be a power of two, 1 to 32768");
    if (!is_cube_value(s.cube_value) || s.cube_value > s.rules.max_cube)
        throw Error("cube_value must be a power of two, 1 to max_cube");
    if (s.cube_owner < NARDY_CUBE_CENTRE || s.cube_owner > NARDY_CUBE_OPPONENT)
        throw Error("cube_owner is not a NARDY_CUBE_ value");
    if (s.match_length < 0 || s.mover_score < 0 || s.opponent_score < 0)
        throw Error("a score or match length is negative");
    const int leader_away = s.match_length - std::max(s.mover_score, s.opponent_score);
    if (s.match_length > 0 && leader_away <= 0) throw Error("the match is already over at this score");
    if (s.crawford != 0 && (leader_away != 1 || s.cube_value != 1 || s.rules.crawford == 0)) {
        throw Error("the Crawford game needs the Crawford rule, a player who is 1-away and a cube of 1");
    }
}

}  // namespace

Position position_of(const nardy_situation& situation) {
    std::array<std::uint8_t, kBoardSize> board{};
    std::ranges::copy(situation.position.mover, board.begin());
    std::ranges::copy(situation.position.opponent, board.begin() + kBar);
    return Position::checked(board);
}

Rules rules_of(const nardy_situation& situation) {
    const nardy_rules& rules = situation.rules;
    if (rules.hit_and_hide < NARDY_HIT_AND_HIDE_ALLOWED || rules.hit_and_hide > NARDY_HIT_AND_HIDE_NEVER) {
        throw Error("hit_and_hide is not a NARDY_HIT_AND_HIDE_ value");
    }
    return {static_cast<HitAndHide>(rules.hit_and_hide), rules.backgammon_on_bar_only != 0};
}

Stakes stakes_of(const nardy_situation& situation, bool cubeful) {
    const nardy_situation& s = situation;
    check_cube_and_score(s);
    Terms terms{.cube = s.cube_value, .owner = static_cast<Owner>(s.cube_owner), .beavers = s.rules.beavers != 0};
    const int limit = cubeful && s.crawford == 0 ? s.rules.max_cube : 1;
    terms.cube_limit = {limit, limit};
    terms.points = {terms.cube, 2 * terms.cube, 3 * terms.cube};
    if (s.match_length > 0) {
        const std::array away{s.match_length - s.mover_score, s.match_length - s.opponent_score};
        terms.match.emplace(MatchEquities::standard(), away, terms.cube, s.rules.crawford != 0);
        terms.cube_limit = {std::min(limit, away[0]), std::min(limit, away[1])};
    } else if (cubeful && s.rules.jacoby != 0 && terms.owner == Owner::Centre) {
        terms.points.fill(terms.cube);
    }
    return terms.stakes();
}

}  // namespace nardy::capi
