#pragma once

#include "cube/appraisal.h"
#include "cuda/layers.h"
#include "eval/output_reader.h"
#include "kernels/cube.h"
#include "kernels/portable.h"

// Values and the choice among an item's children, as `Searcher` has them at 0-ply, except that small races are
// estimated.
namespace nardy::cuda {

/// Below every real equity.
constexpr float kHopeless = -1e30F;

inline Assessment assess(const Position& position, const OutputReader& reader, const Real* logits, Index stride) {
    if (is_tabulated(position)) return tabulated(position, reader.rules);
    return reader.assessment(outputs_at(logits, stride), position);
}

/// `cube_weights` is null for a network file that has no cube network.
inline void give_verdicts(Index column, const Node* nodes, const std::int64_t* rows, const Rulebook* rulebooks,
                          Learnt learnt, const Real* logits, Index stride, const CubeWeights* cube_weights,
                          Verdict* verdicts) {
    const Node& node = nodes[rows[column]];
    const Rulebook& rulebook = rulebooks[node.rulebook];
    const Assessment assessment = assess(node.position, {learnt, rulebook.rules}, logits + column, stride);
    Appraisal appraisal(node.position, assessment, rulebook.stakes, node.cube.player,
                        {cube_weights, CubeKernel<Portable>::kernels()});
    verdicts[rows[column]] = {appraisal.chances(node.cube.level), appraisal.equities(node.cube)};
}

/// From the scout's verdicts, leaves contested only the children that the judge must see, and rules the others out.
inline void narrow(Index item, const Node* nodes, int size, const Rulebook* rulebooks, const std::int32_t* ends,
                   bool needs_value, Verdict* verdicts, bool* contested) {
    const Span children(ends, item);
    const auto equity = [&](int child) { return verdicts[child].of_the_play().equity; };
    std::uint32_t kept = 1;
    if (children.size() > 1) {
        const Node& node = nodes[static_cast<int>(item) % size];
        float least = kHopeless;
        kept = 0;
        for (int rank = 0; rank < kMostJudged; ++rank) {
            int best = -1;
            for (int child = children.first; child < children.end; ++child) {
                if ((kept >> (child - children.first) & 1) != 0) continue;
                if (best < 0 || equity(child) > equity(best)) best = child;
            }
            if (best < 0 || equity(best) < least) break;
            if (rank == 0) {
                const Probabilities chances = verdicts[best].of_the_play().chances;
                least = equity(best) -
                        judged_equity_gap(node.position, chances, rulebooks[node.rulebook].stakes, node.cube);
            }
            kept |= 1U << (best - children.first);
        }
    }
    for (int child = children.first; child < children.end; ++child) {
        const bool is_kept = (kept >> (child - children.first) & 1) != 0;
        contested[child] = is_kept && (needs_value || std::popcount(kept) > 1);
        if (!is_kept) verdicts[child].equities.no_double = -kHopeless;
    }
}

inline void pick(Index item, const std::int32_t* ends, const Node* children, const Verdict* verdicts,
                 std::int64_t* picks) {
    const auto choice = [&](int child) {
        return Choice{Play{0}, verdicts[child].of_the_play(), children[child].position.opponent.count[kOff], {}};
    };
    const Span siblings(ends, item);
    int best = siblings.first;
    for (int child = best + 1; child < siblings.end; ++child) {
        if (choice(child).beats(choice(best))) best = child;
    }
    picks[item] = best;
}

}  // namespace nardy::cuda
