#pragma once

#include <vector>

#include "search/ranking.h"

// Decisions at any depth. A number of plies is a search, and a level goes on from a search with short rollouts.
namespace nardy {

/// As `rank_plays`, with a request that may name a level.
void rank_at_depth(Searcher& searcher, const Position& position, Roll roll, CubeState cube,
                   const RankingRequest& request, std::vector<RankedPlay>& ranking);

/// A hint at the start of the stakes. It is never empty: a blocked roll, or a finished game, has the empty play.
void rank_turn(Searcher& searcher, const Position& position, Roll roll, const RankingRequest& request,
               std::vector<RankedPlay>& ranking);

/// As `Searcher::verdict`. Only a level uses the `threads`.
CubeVerdict verdict_at_depth(Searcher& searcher, const Position& position, CubeState cube, int depth, int threads);

}  // namespace nardy
