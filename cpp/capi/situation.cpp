#include "capi/situation.h"

#include <algorithm>
#include <bit>

#include "capi/calls.h"

namespace nardy::capi {
namespace {

bool is_cube_value(int value) {
    return value > 0 && value <= 1 << 15 && std::has_single_bit(static_cast<unsigned>(value));
}

void check_max_cube(const nardy_rules& rules) {
    if (!is_cube_value(rules.max_cube)) throw Error("max_cube must be a power of two, 1 to 32768");
}

}  // namespace

Diagram diagram_of(const nardy_situation& s) {
    check_max_cube(s.rules);
    if (!is_cube_value(s.cube_value) || s.cube_value > s.rules.max_cube)
        throw Error("cube_value must be a power of two, 1 to max_cube");
    if (s.cube_owner < NARDY_CUBE_CENTRE || s.cube_owner > NARDY_CUBE_OPPONENT)
        throw Error("cube_owner is not a NARDY_CUBE_ value");
    if (s.match_length < 0 || s.mover_score < 0 || s.opponent_score < 0)
        throw Error("a score or match length is negative");
    const bool is_money = s.match_length == 0;
    return {
        .board = position_of(s.position).board(),
        .cube = s.cube_value,
        .holder = s.cube_owner == NARDY_CUBE_CENTRE ? std::nullopt : std::optional(NARDY_CUBE_OPPONENT - s.cube_owner),
        .score = {s.opponent_score, s.mover_score},
        .length = s.match_length,
        .crawford = s.crawford != 0,
        .jacoby = is_money && s.rules.jacoby != 0,
        .beavers = is_money && s.rules.beavers != 0,
        .max_cube = s.rules.max_cube};
}

Position position_of(const nardy_position& position) {
    Board board{};
    std::ranges::copy(position.mover, board.begin());
    std::ranges::copy(position.opponent, board.begin() + kBar);
    return Position::checked(board);
}

Play play_of(const Position& position, const nardy_play& play) {
    if (play.step_count < 0 || play.step_count > 4) throw Error("a play has 0 to 4 steps");
    Play packed{0};
    for (int index = 0; index < play.step_count; ++index) {
        if (play.from[index] == kOff) throw Error("the play does not fit the position");
        packed = packed.with(index, play.from[index], play.to[index]);
    }
    checked_after(position, packed);
    return packed;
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

nardy_situation situation_of(const Diagram& diagram, const nardy_rules& rules) {
    check_max_cube(rules);
    const Frame frame = Frame::of(diagram, rules_of(rules));
    nardy_situation situation{};
    situation.position = to_c(Position::checked(diagram.board));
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

nardy_position to_c(const Position& position) {
    nardy_position out{};
    std::copy_n(position.mover.count.begin() + 1, kBar, out.mover);
    std::copy_n(position.opponent.count.begin() + 1, kBar, out.opponent);
    return out;
}

nardy_probabilities to_c(const Probabilities& chances) {
    return {chances.win, chances.win_gammon, chances.win_backgammon, chances.lose_gammon, chances.lose_backgammon};
}

nardy_play to_c(const Position& position, Play play) {
    nardy_play out{};
    out.result = to_c(after(position, play));
    for (; !play.empty(); play = play.rest(), ++out.step_count) {
        out.from[out.step_count] = static_cast<std::uint8_t>(play.first().from);
        out.to[out.step_count] = static_cast<std::uint8_t>(play.first().to);
    }
    return out;
}

Question::Question(const nardy_situation* situation, bool cubeful)
    : position(position_of(required(situation, "situation").position)),
      rules(rules_of(situation->rules).checkers),
      stakes(Frame::of(diagram_of(*situation), rules_of(situation->rules))
                 .terms(MatchEquities::standard(), cubeful)
                 .stakes()) {}

}  // namespace nardy::capi
