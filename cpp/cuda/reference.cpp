#include "cuda/reference.h"

#include "rollout/trial.h"

namespace nardy::cuda {
namespace {

void add_legal_plays(Reference& reference, const Position& position, Rules rules) {
    PlayList list;
    for (const Roll roll : kRolls) {
        generate_plays(position, roll, rules, list);
        if (list.size == 0) list.plays[list.size++] = Play{0};
        reference.play_counts.push_back(list.size);
        reference.plays.insert(reference.plays.end(), list.begin(), list.end());
    }
}

void add_best_plays(Reference& reference, Searcher& searcher, const Start& start) {
    const CubeState next = start.cube.flipped();
    std::vector<Play> best;
    for (const Roll roll : kRolls) {
        best.push_back(searcher.best_play(start.position, roll, start.cube, Role::Judge));
        reference.results.push_back({after(start.position, best.back()), next});
    }
    for (const Role role : {Role::Scout, Role::Judge}) {
        for (const Play play : best) {
            const Assessment assessment = searcher.glance(start.position, play, start.cube, role).reply;
            const CubeVerdict verdict = searcher.verdict(after(start.position, play), assessment, next);
            reference.chances.push_back(assessment.chances);
            reference.verdicts.push_back({verdict.chances, verdict.equities});
        }
    }
}

}  // namespace

Reference Reference::of(const Model& model, const TrialSet& rollout, int trials, int turns) {
    const Rulebook& rulebook = rollout.rulebook;
    const Start& start = rollout.starts.front();
    const StopFlag never;
    Reference reference;
    add_legal_plays(reference, start.position, rulebook.rules);

    Searcher searcher(model, rulebook.rules, rulebook.stakes, never);
    add_best_plays(reference, searcher, start);

    TrialPlayer player(model, rulebook, never);
    DiceStream stream(rulebook.settings.seed, rulebook.no_opening_double);
    for (int trial = 0; trial < trials; ++trial) {
        const TrialDice dice = stream.of_trial(trial);
        for (int turn = 0; turn < turns; ++turn) {
            reference.rolls.push_back(static_cast<std::uint8_t>(dice.roll(turn).index()));
        }
        reference.totals.push_back(player.play(start, dice));
    }
    return reference;
}

}  // namespace nardy::cuda
