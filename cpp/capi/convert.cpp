#include "capi/convert.h"

#include <algorithm>

#include "capi/calls.h"

namespace nardy::capi {
namespace {

Board board_of(const nardy_position& position) {
    Board board{};
    std::ranges::copy(position.mover, board.begin());
    std::ranges::copy(position.opponent, board.begin() + kBar);
    return board;
}

}  // namespace

Position position_of(const nardy_position& position) { return Position::checked(board_of(position)); }

Play play_of(const Position& position, const nardy_play& play) {
    if (play.step_count < 0 || play.step_count > 4) throw bad_value("a play has 0 to 4 steps");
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
        throw bad_value("hit_and_hide is not a NARDY_HIT_AND_HIDE_ value");
    }
    return {.checkers = {static_cast<HitAndHide>(rules.hit_and_hide), rules.backgammon_on_bar_only != 0},
            .max_cube = rules.max_cube,
            .jacoby = rules.jacoby != 0,
            .beavers = rules.beavers != 0,
            .crawford = rules.crawford != 0};
}

Setup setup_of(const nardy_situation* situation, int die1, int die2) {
    const nardy_situation& given = required(situation, "situation");
    if (given.cube_owner < NARDY_CUBE_CENTRE || given.cube_owner > NARDY_CUBE_OPPONENT) {
        throw bad_value("cube_owner is not a NARDY_CUBE_ value");
    }
    return {.board = board_of(given.position),
            .dice = {die1, die2},
            .cube = given.cube_value,
            .owner = static_cast<Owner>(given.cube_owner),
            .score = {given.mover_score, given.opponent_score},
            .match_length = given.match_length,
            .crawford = given.crawford != 0,
            .rules = rules_of(given.rules)};
}

Situation situation_of(const nardy_situation* situation, int die1, int die2) {
    return Situation(setup_of(situation, die1, die2));
}

void write_setup(const Setup& setup, nardy_situation& situation) {
    const Situation checked(setup);
    const GameRules& rules = setup.rules;
    // Assigning a whole struct would also copy whatever lies in its padding, and callers may compare the bytes.
    situation.position = to_c(checked.position());
    situation.cube_value = setup.cube;
    situation.cube_owner = static_cast<int>(setup.owner);
    situation.match_length = setup.match_length;
    situation.mover_score = setup.score[0];
    situation.opponent_score = setup.score[1];
    situation.crawford = checked.conditions().crawford;
    situation.rules = {.hit_and_hide = static_cast<int>(rules.checkers.hit_and_hide),
                       .backgammon_on_bar_only = rules.checkers.backgammon_on_bar_only,
                       .max_cube = rules.max_cube,
                       .jacoby = rules.jacoby,
                       .beavers = rules.beavers,
                       .crawford = rules.crawford};
}

nardy_position to_c(const Position& position) {
    nardy_position out{};
    std::copy_n(position.mover.count.begin() + 1, kBar, out.mover);
    std::copy_n(position.opponent.count.begin() + 1, kBar, out.opponent);
    return out;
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

nardy_probabilities to_c(const Chances& chances) {
    return {chances.win, chances.win_gammon, chances.win_backgammon, chances.lose_gammon, chances.lose_backgammon};
}

nardy_evaluation to_c(const Evaluation& evaluation) { return {to_c(evaluation.chances), evaluation.equity}; }

nardy_rollout_result to_c(const RolloutResult& result) {
    const Evaluation value = result.trials > 0 ? Evaluation(result) : Evaluation();
    return {result.trials, to_c(value), result.standard_error};
}

}  // namespace nardy::capi
