// Ids, plays and steps, none of which needs an engine.
#include "board/next_steps.h"
#include "capi/calls.h"
#include "capi/convert.h"
#include "diagram/ids.h"
#include "diagram/notation.h"

using namespace nardy;
using namespace nardy::capi;

namespace {

static_assert(NARDY_MOST_PLAYS == kMostPlays);

void write_text(const std::string& text, char* out, std::size_t capacity) {
    if (text.size() >= capacity) throw Error("the text needs " + std::to_string(text.size() + 1) + " bytes");
    std::copy_n(text.c_str(), text.size() + 1, &required(out, "text"));
}

}  // namespace

nardy_status nardy_read_id(const char* id, nardy_situation* situation, int32_t dice[2], nardy_error* error) {
    return guarded(error, [&] {
        const Diagram diagram = read_id(&required(id, "id"));
        nardy_situation& found = required(situation, "situation");
        write_setup(Setup::of(diagram, rules_of(found.rules)), found);
        if (dice != nullptr) std::ranges::copy(diagram.dice, dice);
    });
}

nardy_status nardy_write_id(const nardy_situation* situation, int32_t die1, int32_t die2, int32_t kind, char* text,
                            size_t capacity, nardy_error* error) {
    return guarded(error, [&] {
        const Diagram diagram = setup_of(situation, die1, die2).diagram();
        if (kind == NARDY_ID_POSITION) return write_text(write_position_id(diagram.board), text, capacity);
        if (kind != NARDY_ID_XG && kind != NARDY_ID_GNU) throw bad_value("kind is not a NARDY_ID_ value");
        return write_text(kind == NARDY_ID_XG ? write_xgid(diagram) : write_gnu_id(diagram), text, capacity);
    });
}

nardy_status nardy_legal_plays(const nardy_situation* situation, int32_t die1, int32_t die2, nardy_play* plays,
                               size_t capacity, size_t* count, nardy_error* error) {
    return guarded(error, [&] {
        const Position position = position_of(required(situation, "situation").position);
        PlayList list;
        generate_plays(position, Roll::checked(die1, die2), rules_of(situation->rules).checkers, list);
        write_list(list, plays, capacity, count, [&](Play play) { return to_c(position, play); });
    });
}

nardy_status nardy_next_steps(const nardy_situation* situation, int32_t die1, int32_t die2, const nardy_step* made,
                              size_t made_count, nardy_position* so_far, nardy_step* steps, size_t capacity,
                              size_t* count, nardy_error* error) {
    return guarded(error, [&] {
        const Position position = position_of(required(situation, "situation").position);
        std::vector<DieStep> given;
        for (const nardy_step step : array_of(made, made_count, "made"))
            given.push_back({step.from, step.to, step.die});
        const PlaySoFar found =
            play_so_far(position, Roll::checked(die1, die2), rules_of(situation->rules).checkers, given);
        if (so_far != nullptr) *so_far = to_c(found.position);
        write_list(found.next, steps, capacity, count,
                   [](DieStep step) { return nardy_step{step.from, step.to, step.die}; });
    });
}

nardy_status nardy_read_play(const nardy_situation* situation, int32_t die1, int32_t die2, const char* text,
                             nardy_play* play, nardy_error* error) {
    return guarded(error, [&] {
        const Position position = position_of(required(situation, "situation").position);
        const WrittenPlay written = read_play(&required(text, "text"));
        PlayList fitting;
        fitting_plays(position, Roll::checked(die1, die2), rules_of(situation->rules).checkers, written, fitting);
        if (fitting.size == 0) {
            throw Error(in_quotes(text) + " is not a legal play of " + std::to_string(10 * die1 + die2),
                        "illegal_play");
        }
        if (fitting.size > 1) {
            throw Error(in_quotes(text) + " is ambiguous: it may mean " + write_play(position, fitting[0]) + " or " +
                            write_play(position, fitting[1]),
                        "ambiguous_play");
        }
        required(play, "play") = to_c(position, fitting[0]);
    });
}

nardy_status nardy_write_play(const nardy_situation* situation, const nardy_play* play, char* text, size_t capacity,
                              nardy_error* error) {
    return guarded(error, [&] {
        const Position position = position_of(required(situation, "situation").position);
        write_text(write_play(position, play_of(position, required(play, "play"))), text, capacity);
    });
}
