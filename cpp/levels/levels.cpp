#include "levels/levels.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cube/bounds.h"
#include "levels/short_trials.h"

namespace nardy {
namespace {

/// How much work a level does.
struct Effort {
    /// The plays that are rolled out are at most `most_plays`, within `equity_gap` of the search's best.
    int most_plays;
    float equity_gap;
    int turns_for_plays;
    int most_trials_for_plays;
    int turns_for_cube;
    int most_trials_for_cube;
    /// The equities of the cube, and the loss of a play that was asked about, are wanted for themselves. So they get
    /// this many trials however clear the choice.
    int trials_for_value;
    /// A choice is clear once its lead is this many standard errors.
    double errors_to_be_clear;
};

constexpr Effort effort_of(int level) {
    constexpr Effort kQuick{.most_plays = 4,
                            .equity_gap = 0.025F,
                            .turns_for_plays = 5,
                            .most_trials_for_plays = 648,
                            .turns_for_cube = 7,
                            .most_trials_for_cube = 216,
                            .trials_for_value = 108,
                            .errors_to_be_clear = 2};
    constexpr Effort kDeep{.most_plays = 5,
                           .equity_gap = 0.035F,
                           .turns_for_plays = 7,
                           .most_trials_for_plays = 1296,
                           .turns_for_cube = 11,
                           .most_trials_for_cube = 648,
                           .trials_for_value = 288,
                           .errors_to_be_clear = 2.5};
    return level == kQuickRollout ? kQuick : kDeep;
}

/// Trials come in whole rounds of the 36 first throws. With fewer than two, their errors could not be trusted.
constexpr int kFirstTrials = 2 * kThrows;

/// About half as many again.
int next_count(int trials, int most) { return std::min(trials + trials / kThrows / 2 * kThrows, most); }

/// No choice matters if it can cost no more than this, in units of the cube.
constexpr double kNegligible = 0.001;

bool is_clear(Estimate lead, const Effort& effort, float unit) {
    return std::abs(lead.mean) + kNegligible * unit >= effort.errors_to_be_clear * lead.standard_error;
}

/// The best of the candidates that have the most trials.
int leader_of(const ShortTrials& trials, std::span<const int> candidates) {
    return std::ranges::max(candidates, {},
                            [&](int each) { return std::pair(trials.trials(each), trials.equity(each).mean); });
}

/// Gives trials to the leader and to the plays that might still beat it, until there are none. Returns the leader.
int find_best(ShortTrials& trials, std::span<const RankedPlay> plays, const Effort& effort, float unit) {
    std::vector<int> all(plays.size());
    std::iota(all.begin(), all.end(), 0);
    trials.play(all, kFirstTrials);
    while (true) {
        const int leader = leader_of(trials, all);
        std::vector<int> contenders{leader};
        int fewest_trials = effort.most_trials_for_plays;
        for (const int play : all) {
            if (play == leader || trials.trials(play) == effort.most_trials_for_plays) continue;
            // A play that lost to an earlier leader comes back if it does not also lose to this one.
            const Estimate gap = trials.difference(play, leader);
            const bool lacks_value = plays[play].required && trials.trials(play) < effort.trials_for_value;
            if (gap.mean <= 0 && is_clear(gap, effort, unit) && !lacks_value) continue;
            contenders.push_back(play);
            fewest_trials = std::min(fewest_trials, trials.trials(play));
        }
        if (contenders.size() == 1) return leader;
        trials.play(contenders, next_count(fewest_trials, effort.most_trials_for_plays));
    }
}

void roll_out_plays(const Searcher& searcher, const Position& position, CubeState cube, const RankingRequest& request,
                    std::span<RankedPlay> plays) {
    const Effort effort = effort_of(request.depth);
    std::vector<Start> starts;
    for (const RankedPlay& ranked : plays) starts.push_back({after(position, ranked.choice.play), cube.flipped()});
    ShortTrials trials(searcher, {position, cube}, starts, effort.turns_for_plays, request.threads);
    const int best = find_best(trials, plays, effort, searcher.stakes().unit(cube));

    // A play that stopped early is valued by how far it was behind the best with the same dice.
    const Quantities of_best = trials.mean(best, trials.trials(best));
    for (int play = 0; play < std::ssize(plays); ++play) {
        const int shared = trials.trials(play);
        plays[play].choice.value = (of_best + (trials.mean(play, shared) - trials.mean(best, shared))).value();
    }
}

constexpr int kNoDouble = 0;
constexpr int kDoubleTake = 1;

/// Whether to double, and whether to take, are both clear.
bool is_action_clear(const ShortTrials& trials, const Stakes& stakes, CubeState cube, const Effort& effort) {
    const auto less_a_pass = [&](int candidate) {
        const Estimate equity = trials.equity(candidate);
        return Estimate{equity.mean - stakes.single_win(cube), equity.standard_error};
    };
    const Estimate of_take = less_a_pass(kDoubleTake);
    const Estimate of_double = of_take.mean >= 0 ? less_a_pass(kNoDouble) : trials.difference(kDoubleTake, kNoDouble);
    return is_clear(of_take, effort, stakes.unit(cube)) && is_clear(of_double, effort, stakes.unit(cube));
}

CubeVerdict roll_out_cube(const Searcher& searcher, const Position& position, CubeState cube, int level, int threads) {
    const Effort effort = effort_of(level);
    const Stakes& stakes = searcher.stakes();
    const bool has_choice = may_double(position, stakes, cube);
    std::vector<Start> starts{{position, cube, false}};
    std::vector<int> candidates{kNoDouble};
    if (has_choice) {
        starts.push_back({position, cube.doubled()});
        candidates.push_back(kDoubleTake);
    }
    ShortTrials trials(searcher, starts.back(), starts, effort.turns_for_cube, threads);
    int count = effort.trials_for_value;
    trials.play(candidates, count);
    while (has_choice && count < effort.most_trials_for_cube && !is_action_clear(trials, stakes, cube, effort)) {
        count = next_count(count, effort.most_trials_for_cube);
        trials.play(candidates, count);
    }

    const auto no_double = [&](CubeState state) {
        const Value found = trials.mean(state.level == cube.level ? kNoDouble : kDoubleTake, count).value();
        return possible_equities(found.chances, stakes, state).nearest(found.equity);
    };
    const CubeEquities equities = cube_equities(position, stakes, cube, no_double);
    return {trials.mean(kNoDouble, count).value().chances, equities, CubeAction::of(position, equities, stakes, cube)};
}

}  // namespace

void rank_at_depth(Searcher& searcher, const Position& position, Roll roll, CubeState cube,
                   const RankingRequest& request, std::vector<RankedPlay>& ranking) {
    if (!is_level(request.depth)) {
        rank_plays(searcher, position, roll, cube, request, ranking);
        return;
    }
    const Effort effort = effort_of(request.depth);
    RankingRequest search = request;
    search.depth = kPliesOfLevels;
    search.filter = {effort.most_plays, 2 * effort.equity_gap};
    rank_plays(searcher, position, roll, cube, search, ranking);

    const auto is_searched = [](const RankedPlay& ranked) { return ranked.depth == kPliesOfLevels; };
    std::span<RankedPlay> plays(ranking.begin(), std::ranges::find_if_not(ranking, is_searched));
    if (plays.empty()) return;
    // In a bear-off the search has the chances from a database, and trials would only add noise to them.
    if (!is_bearoff(position) && !is_small_ending(position)) {
        const Filter filter{std::min(effort.most_plays, request.most), effort.equity_gap};
        plays = survivors(plays, filter, request.least, searcher.stakes().unit(cube));
        if (plays.size() == 1 && request.stops_early) return;
        roll_out_plays(searcher, position, cube, request, plays);
    }
    for (RankedPlay& ranked : plays) ranked.depth = request.depth;
    sort_best_first(plays);
}

void rank_turn(Searcher& searcher, const Position& position, Roll roll, const RankingRequest& request,
               std::vector<RankedPlay>& ranking) {
    const CubeState cube = searcher.stakes().start();
    rank_at_depth(searcher, position, roll, cube, request, ranking);
    if (!ranking.empty()) return;
    if (!is_level(request.depth)) {
        ranking.push_back({searcher.searched_play(position, Play{0}, cube, request.depth), request.depth});
        return;
    }
    const CubeVerdict reply =
        verdict_at_depth(searcher, position.flipped(), cube.flipped(), request.depth, request.threads);
    ranking.push_back({{Play{0}, reply.value().flipped(), position.mover.count[kOff], {}}, request.depth});
}

CubeVerdict verdict_at_depth(Searcher& searcher, const Position& position, CubeState cube, int depth, int threads) {
    if (!is_level(depth) || searcher.is_solved(position, cube))
        return searcher.verdict(position, cube, plies_of(depth));
    return roll_out_cube(searcher, position, cube, depth, threads);
}

}  // namespace nardy
