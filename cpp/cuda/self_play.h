#pragma once

#include "cuda/choices.h"
#include "training/samples.h"
#include "training/starts.h"

// Self-play for money in many games at once, and the trainer's inputs. Game g has the nodes 2g and 2g + 1: its
// position, and the result of a rival of the play that led there.
namespace nardy::cuda {

constexpr int kLabelSize = sizeof(Label) / sizeof(float);
using LabelNumbers = std::array<float, kLabelSize>;

inline Label plus(const Label& label, const Label& other, float weight) {
    auto sum = std::bit_cast<LabelNumbers>(label);
    const auto numbers = std::bit_cast<LabelNumbers>(other);
    for (int index = 0; index < kLabelSize; ++index) sum[index] += weight * numbers[index];
    return std::bit_cast<Label>(sum);
}

/// What a position is worth to the player who has just played: the other may now double.
inline Label of_the_play(const Label& label) {
    const auto [centred, ours, theirs] = label.money.by_owner;
    const float doubled = 2 * theirs;
    const auto best = [&](float no_double) { return cube_equities(no_double, doubled, kMoneyStakes, {}).best(); };
    return {label.chances.flipped(),
            {label.on_bar[1], label.on_bar[0]},
            {{-best(centred), -theirs, -best(ours)}, -best(label.money.jacoby)}};
}

inline Label repaired(Label label) {
    label.chances = label.chances.repaired();
    label.on_bar = {std::clamp(label.on_bar[0], 0.F, label.chances.win_gammon),
                    std::clamp(label.on_bar[1], 0.F, label.chances.lose_gammon)};
    return label;
}

inline void give_labels(Index column, const Node* nodes, const std::int64_t* rows, Learnt learnt, const Real* logits,
                        Index stride, Label* labels) {
    labels[rows[column]] = Label::of(nodes[rows[column]].position, learnt, outputs_at(logits + column, stride));
}

/// The cubeless chances, and each state of the cube, take their own best play.
inline void mean_over_rolls(Index index, Index size, const std::int32_t* ends, const Label* labels, Label* means) {
    Label mean;
    for (const Roll roll : kRolls) {
        const Span children(ends, roll.index() * size + index);
        Label best = of_the_play(labels[children.first]);
        for (int child = children.first + 1; child < children.end; ++child) {
            const Label other = of_the_play(labels[child]);
            if (other.chances.equity() > best.chances.equity()) best = {other.chances, other.on_bar, best.money};
            for (int owner = 0; owner < 3; ++owner) {
                best.money.by_owner[owner] = std::max(best.money.by_owner[owner], other.money.by_owner[owner]);
            }
            best.money.jacoby = std::max(best.money.jacoby, other.money.jacoby);
        }
        mean = plus(mean, best, static_cast<float>(roll.ways()) / 36);
    }
    means[index] = mean;
}

/// An item's children, as numbers from 0 in the pruner's order, sorted from the best play down.
class Ranked {
   public:
    Ranked(const Label* labels, int size) : size_(size) {
        for (int child = 0; child < size; ++child) {
            costs_[child] = labels[child].chances.equity();
            int rank = child;
            for (; rank > 0 && costs_[order_[rank - 1]] > costs_[child]; --rank) order_[rank] = order_[rank - 1];
            order_[rank] = child;
        }
    }

    [[nodiscard]] int child(int rank) const { return order_[rank]; }
    [[nodiscard]] float loss(int rank) const { return costs_[order_[rank]] - costs_[order_[0]]; }

    /// The rank of a play other than the best, if there is one: mostly a good one.
    int draw_rival(Random& random) const {
        if (size_ > 1 && random.below(10) == 0) return 1 + random.below(size_ - 1);
        return draw_rival_rank(size_, random, [&](int rank) { return loss(rank); });
    }

   private:
    int size_;
    std::array<float, Breadth::kWidest> costs_{};
    std::array<int, Breadth::kWidest> order_{};
};

/// Plays a turn, from the children of each game's position. A game that ends is replaced by one of `starts`.
/// `goes_on` is whether the next position follows from the best play.
inline void advance(Index game, const std::uint8_t* rolls, const std::int32_t* ends, const Node* children,
                    const Play* plays, const Label* labels, std::int64_t seed, const TrainingStart* starts,
                    int start_count, Node* pairs, std::int32_t* turns_left, RankingSample* rankings, bool* goes_on) {
    Random random(random_word(seed, game));
    const Span all(ends, game);
    const Ranked ranked(labels + all.first, all.size());
    const Position position = pairs[2 * game].position;

    RankingSample ranking{position, pruner_context(position, kRolls[rolls[game]])};
    for (int rank = 0; rank < all.size(); ++rank) {
        ranking.add(plays[all.first + ranked.child(rank)], ranked.loss(rank), ranked.child(rank));
    }
    rankings[game] = ranking;

    const int rival = ranked.draw_rival(random);
    const bool explores = rival > 0 && random.uniform() < kExploration;
    const Node& next = children[all.first + ranked.child(explores ? rival : 0)];
    const Node& sibling = children[all.first + ranked.child(explores ? 0 : rival)];
    const bool has_ended = --turns_left[game] <= 0 || is_tabulated(next.position);
    goes_on[game] = !has_ended && !explores;
    if (has_ended) {
        const TrainingStart& start = starts[random.below(start_count)];
        pairs[2 * game] = pairs[2 * game + 1] = {start.position};
        turns_left[game] = start.most_turns;
    } else {
        pairs[2 * game] = next;
        pairs[2 * game + 1] = is_tabulated(sibling.position) ? next : sibling;
    }
}

/// The arrays have `turns` rows of `games`. Each target is the look-ahead plus `percent` of the error found in the next
/// position; a rival gets the same share, so that their difference stays that of the look-ahead.
inline void make_samples(Index game, Index games, int turns, const Node* pairs, const Label* values, const Label* ahead,
                         const bool* goes_on, int percent, ValueSample* samples) {
    Label error;
    for (Index visit = (turns - 1) * games + game; visit >= 0; visit -= games) {
        const float share = goes_on[visit] ? static_cast<float>(percent) / 100 : 0;
        const auto example = [&](Index node) {
            return Example{pairs[node].position, repaired(plus(ahead[node], error, share))};
        };
        samples[visit] = {example(2 * visit), example(2 * visit + 1)};
        error = plus(of_the_play(samples[visit][0].label), of_the_play(values[2 * visit]), -1);
    }
}

/// Here a position has a row, so a sample has two.
inline void read_examples(Index row, const ValueSample* samples, Real* inputs, Label* labels) {
    const Example example = samples[row / 2][row % 2];
    write_inputs(example.position, inputs + row * kInputs, 1);
    labels[row] = example.label;
}

/// kRankedPlays indices a sample. `changes` must be zeros. Padding has a loss of -1.
inline void read_rankings(Index index, const RankingSample* samples, Real* positions, std::int64_t* contexts,
                          Real* changes, float* losses) {
    const Index row = index / kRankedPlays;
    const Index rank = index % kRankedPlays;
    const RankingSample& sample = samples[row];
    if (rank == 0) {
        write_checker_inputs(sample.position, positions + row * kCheckerRows, 1);
        contexts[row] = sample.context;
    }
    Real* change = changes + index * kCheckerRows;
    for_each_change(sample.position, sample.plays[rank], [&](int removed, int added) {
        change[removed] = change[removed] - 1;
        change[added] = change[added] + 1;
    });
    losses[index] = rank < sample.size ? sample.losses[rank] : -1;
}

}  // namespace nardy::cuda
