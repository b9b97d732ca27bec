#pragma once

#include "board/generator.h"
#include "cuda/nodes.h"
#include "network/inputs.h"
#include "search/bearoff_play.h"

// Generating and pruning, in the order of the kernels. An item is a node with a roll: item i has node i % `size`, and
// the roll kRolls[rolls[i]].
namespace nardy::cuda {

/// Lane j of a row is sum j + 65536 * sum (j + 64), so that one addition serves both factors of a product.
struct alignas(16) Quad {
    std::array<std::uint32_t, 4> lanes;
};
constexpr int kQuads = kWidePruner / 8;
using PrunerRow = std::array<Quad, kQuads>;

/// The sums have lost `shift` bits, so that none can leave its half of a lane.
struct Pruner {
    std::array<PrunerRow, kCheckerRows> position;
    std::array<PrunerRow, kPrunerContexts> context;
    std::array<PrunerRow, kCheckerRows> change;
    PrunerRow output;
    std::int32_t shift;
};

/// How many threads score one play.
constexpr int kScorers = 4;

struct alignas(16) ListedPlay {
    Play play;
    std::int32_t node;
    std::int32_t context;
};

/// What a shortlist is for: to measure a roll's luck, to make a play, or to train on.
enum class Purpose : std::uint8_t { Luck, Play, Label, Ranking };

struct PlayCounter {
    int count = 0;

    [[nodiscard]] int size() const { return count; }
    void add(Play /*play*/) { ++count; }
};

struct CandidateWriter {
    ListedPlay* out;
    std::int32_t node;
    std::int32_t context;
    int count = 0;

    [[nodiscard]] int size() const { return count; }
    void add(Play play) { out[count++] = {play, node, context}; }
};

/// A blocked roll has the empty play.
template <typename Sink>
void add_plays_or_pass(Sink& sink, const Node& node, Roll roll, const Rulebook* rulebooks) {
    add_plays(sink, node.position, roll, rulebooks[node.rulebook].rules);
    if (sink.size() == 0) sink.add(Play{0});
}

inline void count_plays(Index item, const Node* nodes, int size, const std::uint8_t* rolls, const Rulebook* rulebooks,
                        std::int32_t* counts) {
    PlayCounter counter;
    add_plays_or_pass(counter, nodes[static_cast<int>(item) % size], kRolls[rolls[item]], rulebooks);
    counts[item] = counter.size();
}

inline void list_plays(Index item, const Node* nodes, int size, const std::uint8_t* rolls, const Rulebook* rulebooks,
                       const std::int32_t* ends, ListedPlay* listed) {
    const int node = static_cast<int>(item) % size;
    const Roll roll = kRolls[rolls[item]];
    CandidateWriter writer{listed + Span(ends, item).first, node, pruner_context(nodes[node].position, roll)};
    add_plays_or_pass(writer, nodes[node], roll, rulebooks);
}

/// kQuads indices a node.
inline void sum_checkers(Index index, const Node* nodes, const Pruner* pruner, PrunerRow* sums) {
    const Position& position = nodes[index / kQuads].position;
    Quad sum{};
    const auto add = [&](int side, const Side& checkers) {
        for (Bitboard places = checkers.occupied | bit(kOff); places != 0; places &= places - 1) {
            for (int nth = checkers.count[lowest(places)]; nth > 0; --nth) {
                const Quad row = pruner->position[checker_row(side, lowest(places), nth)][index % kQuads];
                for (int lane = 0; lane < 4; ++lane) sum.lanes[lane] += row.lanes[lane];
            }
        }
    };
    add(0, position.mover);
    add(1, position.opponent);
    sums[index / kQuads][index % kQuads] = sum;
}

/// Each listed play is scored by a team of kScorers threads.
inline void score_plays(Index index, const Node* nodes, const ListedPlay* listed, const Pruner* pruner,
                        const PrunerRow* checkers, std::int32_t* scores) {
    constexpr int kParts = kQuads / kScorers;
    const auto member = static_cast<int>(index % kScorers);
    const ListedPlay entry = listed[index / kScorers];
    std::array<std::uint32_t, std::size_t{4} * kParts> sums{};
    const auto add = [&](const PrunerRow& first, const PrunerRow& second, int sign) {
        for (int part = 0; part < kParts; ++part) {
            const Quad a = first[part * kScorers + member];
            const Quad b = second[part * kScorers + member];
            for (int lane = 0; lane < 4; ++lane) sums[4 * part + lane] += a.lanes[lane] + sign * b.lanes[lane];
        }
    };
    add(checkers[entry.node], pruner->context[entry.context], 1);
    for_each_change(nodes[entry.node].position, entry.play,
                    [&](int removed, int added) { add(pruner->change[added], pruner->change[removed], -1); });

    const int most = kMostFactor >> pruner->shift;
    const int surplus_bits = 2 * (kAccumulatorBits - pruner->shift) - kActivationBits;
    std::int32_t score = 0;
    for (int part = 0; part < kParts; ++part) {
        const Quad weights = pruner->output[part * kScorers + member];
        for (int lane = 0; lane < 4; ++lane) {
            const std::uint32_t both = sums[4 * part + lane];
            const int low = std::max(std::min<int>(static_cast<std::int16_t>(both), most), 0);
            const int high = std::max(std::min(static_cast<std::int32_t>(both + 0x8000) >> 16, most), 0);
            const int product = (low * high + (1 << (surplus_bits - 1))) >> surplus_bits;
            score += product * static_cast<std::int32_t>(weights.lanes[lane]);
        }
    }
    add_up<kScorers>(scores[index / kScorers], member, score);
}

inline Breadth breadth_for(Purpose purpose, const Position& position, Roll roll, const Stakes& stakes, bool has_judge) {
    if (purpose == Purpose::Label) return {7.F, 8};
    if (purpose == Purpose::Ranking) return kEveryLikelyPlay;
    if (purpose == Purpose::Luck) return luck_breadth(position, roll, stakes, has_judge);
    return deciding_breadth(position, stakes, has_judge);
}

/// Moves the plays that a `Searcher` would show its scout to the front of the item's.
inline void prune(Index item, const Node* nodes, int size, const std::uint8_t* rolls, const Rulebook* rulebooks,
                  Purpose purpose, bool has_judge, const std::int32_t* ends, ListedPlay* listed, std::int32_t* scores,
                  std::int32_t* counts) {
    const Node& node = nodes[static_cast<int>(item) % size];
    const Rulebook& rulebook = rulebooks[node.rulebook];
    const Span all(ends, item);
    Breadth breadth = breadth_for(purpose, node.position, kRolls[rolls[item]], rulebook.stakes, has_judge);
    const auto play_at = [&](int index) { return listed[all.first + index].play; };
    const bool is_for_training = purpose == Purpose::Label || purpose == Purpose::Ranking;
    if (!is_for_training && is_played_by_chances(node.position, rulebook.stakes, node.cube)) {
        listed[all.first].play = best_by_chances(node.position, all.size(), play_at, rulebook.stakes, node.cube);
        counts[item] = 1;
        return;
    }
    if (is_bearoff(node.position) || is_small_ending(node.position)) {
        counts[item] = all.size();
        if (all.size() <= Breadth::kWidest) return;
        breadth = kEveryLikelyPlay;
    }
    std::int32_t top = scores[all.first];
    for (int index = all.first + 1; index < all.end; ++index) top = std::max(top, scores[index]);
    if (is_saving_a_gammon(node.position)) {
        promote_the_saving_play(all.size(), play_at, scores + all.first, top);
    }
    const std::int64_t least = breadth.least_score(top);

    int end = all.first;
    for (int index = all.first; index < all.end; ++index) {
        const std::int32_t score = scores[index];
        const bool is_full = end - all.first == breadth.most;
        if (score < least || (is_full && score <= scores[end - 1])) continue;
        const Play play = listed[index].play;
        int place = is_full ? end - 1 : end++;
        for (; place > all.first && scores[place - 1] < score; --place) {
            scores[place] = scores[place - 1];
            listed[place].play = listed[place - 1].play;
        }
        scores[place] = score;
        listed[place].play = play;
    }
    counts[item] = end - all.first;
}

/// `items` has each child's item. A child is contested if its item has another.
inline void make_children(Index child, const Node* nodes, const std::int32_t* items, const std::int32_t* listed_ends,
                          const ListedPlay* listed, const std::int32_t* ends, Node* children, Play* plays,
                          bool* contested) {
    const Span siblings(ends, items[child]);
    const ListedPlay entry = listed[Span(listed_ends, items[child]).first + child - siblings.first];
    const Node node = nodes[entry.node];
    children[child] = {after(node.position, entry.play), node.cube.flipped(), node.rulebook};
    plays[child] = entry.play;
    contested[child] = siblings.size() > 1;
}

}  // namespace nardy::cuda
