#pragma once

#include <limits>
#include <span>
#include <vector>

#include "search/searcher.h"

namespace nardy {

struct RankedPlay {
    Choice choice;
    int depth = 0;
    bool required = false;
};

/// In a hint this many plays reach full depth, so that the best has a rival.
constexpr int kLeastHinted = 2;

/// Which plays go deeper: at most `most`, within `equity_gap` of the best.
struct Filter {
    int most;
    float equity_gap;
};

struct RankingRequest {
    int depth = 0;
    /// This many of the best plays reach full depth even when one stands out.
    int least = kLeastHinted;
    /// No more than this many do, besides the required ones.
    int most = std::numeric_limits<int>::max();
    /// The keys of results whose plays reach full depth however bad they look.
    std::span<const std::uint64_t> required = {};
    /// Ends the search as soon as one play is left, for a caller who does not want its value.
    bool stops_early = false;
    /// Used from 3-ply up.
    int threads = 1;
    /// It chooses the plays that go from the judge's 0-ply straight to 1-ply or 2-ply.
    Filter filter = {4, 0.02F};
};

/// Fills `ranking` with every legal play, deepest first and then best first. Each depth is searched only for the
/// plays that were near the best one ply shallower. A blocked roll gives an empty ranking.
/// The depth must be a number of plies.
void rank_plays(Searcher& searcher, const Position& position, Roll roll, CubeState cube, const RankingRequest& request,
                std::vector<RankedPlay>& ranking);

/// Puts the deepest first, and among those the best.
void sort_best_first(std::span<RankedPlay> plays);

/// Moves to the front the sorted plays that pass the filter, are among the `least` best or are required. Returns them.
std::span<RankedPlay> survivors(std::span<RankedPlay> plays, Filter filter, int least, float unit);

/// The play of a rollout at this depth; empty when blocked. `scratch` saves allocating.
Play best_play(Searcher& searcher, const Position& position, Roll roll, CubeState cube, int plies, int threads,
               std::vector<RankedPlay>& scratch);

}  // namespace nardy
