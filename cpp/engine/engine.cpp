// An engine's answers about one situation. Those for many are in many.cpp, and rollouts are in rollouts.cpp.
#include "engine/engine.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "board/luck.h"

namespace nardy {
namespace {

/// In a review, this many rivals of the play reach the full depth at most. A fourth would add 7% to the time of a
/// match's search, and 0.005 to its error rates.
constexpr int kMostRivals = 3;

/// The plays for a rollout are chosen at least this deep.
constexpr int kPliesToChoosePlays = 2;

}  // namespace

Engine::Engine(Model model, const MatchEquities& table, int threads)
    : model_(std::move(model)), table_(&table), threads_(threads) {
    if (threads < 1 || threads > kMostThreads) throw bad_value("an engine has 1 to 1,024 threads");
}

/// Puts `question` to a new Searcher. A slow search runs on another thread, while this one calls `watch`.
template <typename Question>
auto Engine::search(const Situation& situation, bool cubeful, int depth, const Watch& watch, Question question) const {
    const bool is_slow = checked_depth(depth) >= kLeastSlowDepth;
    const Conditions& conditions = situation.conditions();
    const Stakes stakes = Scoring(conditions, *table_, cubeful).stakes();
    StopFlag stop;
    const auto answer = [&] {
        Searcher searcher(model_, conditions.rules.checkers, stakes, stop);
        return question(searcher);
    };
    if (!is_slow || !watch) return answer();
    decltype(answer()) result{};
    run_workers(1, stop, [&](int) { result = answer(); }, watch);
    return result;
}

/// Puts `question` to an Analyst, as a batch does for each of its rows.
template <typename Question>
auto Engine::ask(const Situation& situation, bool cubeful, int depth, const Watch& watch, Question question) const {
    return search(situation, cubeful, depth, watch, [&](Searcher& searcher) {
        const Valuer valuer(situation.conditions(), *table_);
        return question(Analyst(searcher, valuer, threads_));
    });
}

Evaluation Engine::evaluate(const Situation& situation, int depth, const Watch& watch) const {
    return ask(situation, true, depth, watch,
               [&](const Analyst& analyst) { return analyst.evaluate(situation.position(), situation.roll(), depth); });
}

std::vector<HintedPlay> Engine::hint(const Situation& situation, const HintRequest& request, const Watch& watch) const {
    return ask(situation, request.cubeful, request.depth, watch,
               [&](const Analyst& analyst) { return analyst.hint(situation.position(), situation.roll(), request); });
}

CubeDecision Engine::cube(const Situation& situation, int depth, const Watch& watch) const {
    return ask(situation, true, depth, watch,
               [&](const Analyst& analyst) { return analyst.cube(situation.position(), depth); });
}

Play Engine::best_play(const Situation& situation, int depth, bool cubeful, const Watch& watch) const {
    const Roll roll = roll_to_play(situation.roll());
    return search(situation, cubeful, depth, watch, [&](Searcher& searcher) {
        const CubeState cube = searcher.stakes().start();
        if (is_level(depth)) return Player(searcher, {depth}, 0, threads_).play(situation.position(), roll, cube);
        std::vector<RankedPlay> scratch;
        return nardy::best_play(searcher, situation.position(), roll, cube, depth, threads_, scratch);
    });
}

PlayReview Engine::review(const Situation& situation, const Position& result, int depth, int top,
                          const Watch& watch) const {
    const Roll roll = roll_to_play(situation.roll());
    const std::array made{result.key()};
    return search(situation, true, depth, watch, [&](Searcher& searcher) {
        std::vector<RankedPlay> ranking;
        rank_turn(searcher, situation.position(), roll,
                  {.depth = depth, .least = 1, .most = kMostRivals, .required = made}, ranking);
        ranking.back().required = true;
        // The search of the play that was made is also that of the opponent's cube action, which is still in the cache.
        const CubeVerdict reply = searcher.verdict(result, searcher.stakes().start().flipped(), plies_of(depth));

        const Valuer ours(situation.conditions(), *table_);
        const Valuer theirs(situation.conditions().flipped(), *table_);
        return PlayReview{Analyst(searcher, ours, 1).listed(ranking, top), finished(reply, theirs, plies_of(depth))};
    });
}

double Engine::luck(const Situation& situation, bool is_opening_roll) const {
    const Roll came = roll_to_play(situation.roll());
    const Throw thrown = is_opening_roll ? opening_throw(situation.conditions().rules.opening_reroll) : Throw{};
    if (came.is_double() && !thrown.may_be_double) throw bad_value("the opening roll cannot be a double");
    return search(situation, true, 0, {}, [&](Searcher& searcher) {
        return luck_of(came, thrown, [&](Roll roll, bool is_movers) {
            const Position position = is_movers ? situation.position() : situation.position().flipped();
            const CubeState cube = is_movers ? searcher.stakes().start() : searcher.stakes().start().flipped();
            const Play play = searcher.best_play(position, roll, cube, Role::Scout);
            const double equity = searcher.glance(position, play, cube, Role::Judge).value.equity;
            return is_movers ? equity : -equity;
        });
    });
}

std::vector<Play> Engine::plays_to_compare(const Situation& situation, int top, bool cubeful) const {
    const Roll roll = roll_to_play(situation.roll());
    return search(situation, cubeful, kPliesToChoosePlays, {}, [&](Searcher& searcher) {
        std::vector<RankedPlay> ranking;
        rank_turn(searcher, situation.position(), roll, {.depth = kPliesToChoosePlays, .least = top}, ranking);
        std::vector<Play> plays;
        for (const RankedPlay& ranked : ranking) {
            if (std::ssize(plays) < top) plays.push_back(ranked.choice.play);
        }
        return plays;
    });
}

Play Engine::play_to_roll_out(const Situation& situation, const RolloutSettings& settings, const Watch& watch) const {
    return best_play(situation, std::max(settings.plies, kPliesToChoosePlays), settings.cubeful, watch);
}

Play Engine::bot_play(const Situation& situation, Skill skill, std::uint64_t seed, const Watch& watch) const {
    const Roll roll = roll_to_play(situation.roll());
    return search(situation, true, skill.depth, watch, [&](Searcher& searcher) {
        return Player(searcher, skill, seed, threads_).play(situation.position(), roll, searcher.stakes().start());
    });
}

bool Engine::bot_doubles(const Situation& situation, Skill skill, std::uint64_t seed, const Watch& watch) const {
    return search(situation, true, skill.depth, watch, [&](Searcher& searcher) {
        return Player(searcher, skill, seed, threads_).doubles(situation.position(), searcher.stakes().start());
    });
}

Answer Engine::bot_answer(const Situation& situation, Skill skill, std::uint64_t seed, const Watch& watch) const {
    return search(situation, true, skill.depth, watch, [&](Searcher& searcher) {
        return Player(searcher, skill, seed, threads_).answer(situation.position(), searcher.stakes().start());
    });
}

}  // namespace nardy
