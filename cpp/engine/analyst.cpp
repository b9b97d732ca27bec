#include "engine/analyst.h"

#include "base/error.h"
#include "engine/situation.h"

namespace nardy {

Evaluation Analyst::evaluate(const Position& position, std::optional<Roll> roll, int depth,
                             const Assessment* assessment) const {
    Value value;
    if (roll) {
        std::vector<RankedPlay> ranking;
        rank_turn(searcher_, position, *roll, {.depth = depth, .threads = threads_}, ranking);
        value = ranking.front().choice.value;
    } else {
        value = verdict(position, depth, assessment).value();
    }
    return valuer_.evaluation(Chances::of(value.chances), value.equity, depth);
}

CubeDecision Analyst::cube(const Position& position, int depth, const Assessment* assessment) const {
    return finished(verdict(position, depth, assessment), valuer_, depth);
}

std::vector<HintedPlay> Analyst::hint(const Position& position, std::optional<Roll> roll,
                                      const HintRequest& request) const {
    const Roll rolled = roll_to_play(roll);
    if (position.is_over()) throw IllegalAction("the game is over", "game_over");

    RankingRequest search{.depth = request.depth, .required = request.required, .threads = threads_};
    if (request.width) search.least = search.most = *request.width;
    std::vector<RankedPlay> ranking;
    if (request.values_blocked_roll) {
        rank_turn(searcher_, position, rolled, search, ranking);
    } else {
        rank_at_depth(searcher_, position, rolled, searcher_.stakes().start(), search, ranking);
    }
    return listed(ranking, request.top);
}

std::vector<HintedPlay> Analyst::listed(std::span<const RankedPlay> ranking, int top) const {
    std::vector<HintedPlay> plays;
    for (int rank = 0; rank < std::ssize(ranking); ++rank) {
        const auto& [choice, depth, required] = ranking[rank];
        if (rank >= top && !required) continue;
        plays.push_back(
            {valuer_.evaluation(Chances::of(choice.value.chances), choice.value.equity, depth), choice.play});
    }
    return plays;
}

CubeVerdict Analyst::verdict(const Position& position, int depth, const Assessment* assessment) const {
    const CubeState cube = searcher_.stakes().start();
    if (assessment != nullptr) return searcher_.verdict(position, *assessment, cube);
    return verdict_at_depth(searcher_, position, cube, depth, threads_);
}

CubeDecision finished(const CubeVerdict& verdict, const Valuer& valuer, int depth) {
    const auto [no_double, double_take, double_pass] = verdict.equities;
    return valuer.cube_decision(Chances::of(verdict.chances), {no_double, double_take, double_pass}, verdict.action,
                                depth);
}

}  // namespace nardy
