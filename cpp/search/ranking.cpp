#include "search/ranking.h"

#include <algorithm>
#include <memory>

#include "search/bearoff_play.h"

namespace nardy {
namespace {

/// By the depth reached so far.
constexpr std::array<Filter, kMostPlies> kFilters{{{12, 0.14F}, {5, 0.045F}, {4, 0.03F}, {3, 0.02F}}};
/// From the scout to the judge.
constexpr Filter kScoutFilter{8, 0.08F};

/// Lowers any equity that is above that of a play with better chances.
void cap_by_chances(std::span<RankedPlay> plays, const Stakes& stakes, CubeState cube) {
    std::ranges::sort(plays, [&](const RankedPlay& a, const RankedPlay& b) {
        const Choice first = with_dead_cube(a.choice, stakes, cube);
        const Choice second = with_dead_cube(b.choice, stakes, cube);
        return first.ties_with(second) ? a.choice.beats(b.choice) : first.beats(second);
    });
    for (std::size_t rank = 1; rank < plays.size(); ++rank) {
        float& equity = plays[rank].choice.value.equity;
        equity = std::min(equity, plays[rank - 1].choice.value.equity);
    }
}

void deepen(Searcher& searcher, const Position& position, CubeState cube, std::span<RankedPlay> plays, int plies,
            int threads) {
    const auto search = [&](Searcher& own, RankedPlay& ranked) {
        ranked.choice = own.searched_play(position, ranked.choice.play, cube, plies);
        ranked.depth = plies;
    };
    if (threads <= 1 || plies < kLeastSlowDepth) {
        for (RankedPlay& ranked : plays) search(searcher, ranked);
        return;
    }
    std::vector<std::unique_ptr<Searcher>> siblings(threads);
    const auto work = [&](int worker, std::size_t index, std::size_t /*last*/) {
        if (!siblings[worker]) siblings[worker] = searcher.sibling();
        search(*siblings[worker], plays[index]);
    };
    StopFlag unused;  // The searchers watch a flag of their own.
    share_out(plays.size(), 1, threads, unused, work, {});
}

}  // namespace

void sort_best_first(std::span<RankedPlay> plays) {
    std::ranges::sort(plays, [](const RankedPlay& a, const RankedPlay& b) {
        if (a.depth != b.depth) return a.depth > b.depth;
        return a.choice.ties_with(b.choice) ? a.choice.play.packed < b.choice.play.packed : a.choice.beats(b.choice);
    });
}

std::span<RankedPlay> survivors(std::span<RankedPlay> plays, Filter filter, int least, float unit) {
    const float floor = plays[0].choice.value.equity - filter.equity_gap * unit;
    int kept = 0;
    for (int rank = 0; rank < std::ssize(plays); ++rank) {
        const bool close = rank < filter.most && plays[rank].choice.value.equity >= floor;
        if (close || rank < least || plays[rank].required) {
            std::rotate(plays.begin() + kept, plays.begin() + rank, plays.begin() + rank + 1);
            ++kept;
        }
    }
    return plays.first(kept);
}

void rank_plays(Searcher& searcher, const Position& position, Roll roll, CubeState cube, const RankingRequest& request,
                std::vector<RankedPlay>& ranking) {
    PlayList plays;
    generate_plays(position, roll, searcher.rules(), plays);
    ranking.clear();
    const Role first_look = request.depth == 0 ? Role::Judge : Role::Scout;
    for (const Play play : plays) {
        const bool required =
            !request.required.empty() && std::ranges::count(request.required, after(position, play).key()) > 0;
        ranking.push_back({searcher.glance(position, play, cube, first_look), 0, required});
    }
    std::span<RankedPlay> alive = ranking;
    const auto put_in_order = [&](std::span<RankedPlay> some) {
        if (is_played_by_chances(position, searcher.stakes(), cube)) cap_by_chances(some, searcher.stakes(), cube);
        sort_best_first(some);
    };
    put_in_order(alive);
    if (alive.empty()) return;

    if (request.depth > 0 && BearoffSolver::solves(position, cube)) {
        // One solution serves every play, so none is left out, and more threads would only repeat it.
        deepen(searcher, position, cube, alive, request.depth, 1);
        sort_best_first(alive);
        return;
    }

    const float unit = searcher.stakes().unit(cube);
    if (searcher.has_judge() && first_look == Role::Scout) {
        alive = survivors(alive, kScoutFilter, request.least, unit);
        deepen(searcher, position, cube, alive, 0, 1);
        put_in_order(alive);
    }
    // A judge's 1-ply costs half as much as its 2-ply, so it is no use as a filter for that.
    const bool is_one_step = searcher.has_judge() && request.depth <= 2;
    for (int plies = is_one_step ? std::max(request.depth, 1) : 1; plies <= request.depth; ++plies) {
        Filter filter = is_one_step ? request.filter : kFilters[plies - 1];
        if (plies == request.depth) filter.most = std::min(filter.most, request.most);
        alive = survivors(alive, filter, request.least, unit);
        if (alive.size() == 1 && request.stops_early) break;
        deepen(searcher, position, cube, alive, plies, request.threads);
        put_in_order(alive);
    }
    // Plays that only the scout valued take their places among those that the judge left behind.
    sort_best_first(std::span(ranking).subspan(alive.size()));
}

Play best_play(Searcher& searcher, const Position& position, Roll roll, CubeState cube, int plies, int threads,
               std::vector<RankedPlay>& scratch) {
    if (plies == 0) return searcher.best_play(position, roll, cube, Role::Judge);
    rank_plays(searcher, position, roll, cube, {.depth = plies, .least = 1, .stops_early = true, .threads = threads},
               scratch);
    return scratch.empty() ? Play{0} : scratch[0].choice.play;
}

}  // namespace nardy
