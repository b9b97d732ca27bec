#pragma once

#include <limits>
#include <span>
#include <vector>

#include "search/searcher.h"

namespace nardy {

struct RankedPlay {
    Choice choice;
    int plies = 0;
    bool required = false;
};

/// In a hint this many plays reach full depth, so that the best has a rival.
constexpr int kLeastHinted = 2;

struct RankingRequest {
    int plies = 0;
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
};

/// Fills `ranking` with every legal play, deepest first and then best first. Each depth is searched only for the
/// plays that were near the best one ply shallower. A blocked roll gives an empty ranking.
void rank_plays(Searcher& searcher, const Position& position, Roll roll, CubeState cube, const RankingRequest& request,
                std::vector<RankedPlay>& ranking);

/// A hint at the start of the stakes. It is never empty: a blocked roll, or a finished game, has the empty play.
void rank_turn(Searcher& searcher, const Position& position, Roll roll, const RankingRequest& request,
               std::vector<RankedPlay>& ranking);

/// The play of a rollout at this depth; empty when blocked. `scratch` saves allocating.
Play best_play(Searcher& searcher, const Position& position, Roll roll, CubeState cube, int plies, int threads,
               std::vector<RankedPlay>& scratch);

}  // namespace nardy
