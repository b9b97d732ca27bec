#include "rollout/trial.h"

#include <algorithm>

namespace nardy {
namespace {

/// Trials share their first few positions, so the choices made there are kept.
constexpr int kEarlyTurns = 3;
constexpr std::size_t kEarlyPositions = 2048;

}  // namespace

TrialPlayer::TrialPlayer(const Model& model, const Rulebook& rulebook, const StopFlag& stop)
    : rulebook_(rulebook),
      stakes_(rulebook.stakes),
      settings_(rulebook.settings),
      stop_(stop),
      searcher_(model, rulebook.rules, rulebook.stakes, stop),
      early_choices_(kEarlyPositions) {
    if (settings_.plies > 0) ranking_.reserve(kMostPlays);
}

Total TrialPlayer::play(const Start& start, const TrialDice& dice) {
    Total total;
    Position position = start.position;
    CubeState cube = start.cube;
    for (int turn = 0;; ++turn) {
        stop_.check();
        const bool may_double = stakes_.may_double(cube) && (turn > 0 || start.may_double);
        const bool settled = settled_at(position, rulebook_, cube, turn) != Settled::No;
        if (settled || turn == settings_.most_turns()) {
            const auto [chances, equities, action] =
                settled ? searcher_.settled_verdict(position, cube)
                        : searcher_.verdict(position, cube, std::max(settings_.plies, settings_.cube_plies));
            total.add({chances, may_double ? equities.best() : equities.no_double}, cube.player);
            total.was_cut = settled ? 0 : 1;
            return total;
        }
        if (may_double && (settings_.cube_plies > 0 || searcher_.might_double(position, cube))) {
            const auto [chances, equities, action] = searcher_.verdict(position, cube, settings_.cube_plies);
            if (action.gains_by_doubling() && action.answer == Answer::Pass) {
                total.add({chances, equities.double_pass}, cube.player);
                return total;
            }
            if (action.gains_by_doubling()) cube = accepted(cube, action.answer);
        }
        position = after(position, take_turn(position, cube, turn, dice.roll(turn), total));
        cube = cube.flipped();
    }
}

TrialPlayer::RollChoices& TrialPlayer::choices_at(const Position& position, CubeState cube, int turn) {
    // Every trial shares the first turn, so there the judge costs next to nothing.
    const Role measurer = turn == 0 ? Role::Judge : Role::Scout;
    const std::uint64_t key = random_word(position.key(), 2 * cube.index() + static_cast<int>(measurer));
    RollChoices& found = turn < kEarlyTurns ? early_choices_[key % kEarlyPositions] : late_choices_;
    if (found.key != key) {
        found.key = key;
        found.measurer = measurer;
        found.known = 0;
        found.judged = 0;
    }
    return found;
}

const Choice& TrialPlayer::choice_of(RollChoices& choices, const Position& position, Roll roll, CubeState cube) {
    if ((choices.known >> roll.index() & 1) == 0) {
        choices.choices[roll.index()] = searcher_.best_valued(position, roll, cube, choices.measurer);
        choices.known |= 1U << roll.index();
    }
    return choices.choices[roll.index()];
}

Play TrialPlayer::play_of(RollChoices& choices, const Position& position, Roll roll, CubeState cube) {
    if (choices.measurer == Role::Judge || is_quick_choice_final(position, stakes_, cube, searcher_.has_judge())) {
        return choice_of(choices, position, roll, cube).play;
    }
    if ((choices.judged >> roll.index() & 1) == 0) {
        choices.plays[roll.index()] = searcher_.best_play(position, roll, cube, Role::Judge);
        choices.judged |= 1U << roll.index();
    }
    return choices.plays[roll.index()];
}

/// Chooses the play, and takes the roll's luck out of `total`.
Play TrialPlayer::take_turn(const Position& position, CubeState cube, int turn, Roll roll, Total& total) {
    if (settings_.variance_reduction) {
        RollChoices& choices = choices_at(position, cube, turn);
        total.subtract_luck(roll, turn == 0 && rulebook_.no_opening_double, cube.player,
                            [&](Roll each) { return choice_of(choices, position, each, cube).value; });
    }
    if (settings_.plies == 0 && (settings_.variance_reduction || turn < kEarlyTurns)) {
        return play_of(choices_at(position, cube, turn), position, roll, cube);
    }
    return best_play(searcher_, position, roll, cube, settings_.plies, 1, ranking_);
}

}  // namespace nardy
