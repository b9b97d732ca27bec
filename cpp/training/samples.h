#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "base/random.h"
#include "board/plays.h"
#include "eval/output_reader.h"

// What self-play gives the trainer, from the CPU and from a GPU.
namespace nardy {

/// What a network should say of a position. One that learns only the chances ignores the rest.
struct Label {
    Probabilities chances;
    /// The chances of winning and of losing a backgammon where only the bar counts.
    std::array<float, 2> on_bar{};
    MoneyEquities money{};

    /// From a network's outputs, which are not read if the position is tabulated.
    static Label of(const Position& position, Learnt learnt, const Outputs& outputs) {
        const auto assessed = [&](Rules rules) {
            if (is_tabulated(position)) return tabulated(position, rules);
            return OutputReader{learnt, rules}.assessment(outputs, position);
        };
        const auto [chances, money] = assessed({});
        const Probabilities bar_only = assessed({HitAndHide::Allowed, true}).chances;
        const float equity = chances.equity();
        return {chances,
                {bar_only.win_backgammon, bar_only.lose_backgammon},
                money.value_or(MoneyEquities{{equity, equity, equity}, 2 * chances.win - 1})};
    }
};

struct Example {
    Position position;
    Label label;
};

/// The results of two plays of one roll.
using ValueSample = std::array<Example, 2>;

constexpr int kRankedPlays = 12;

/// Plays of one roll, best first, for the pruner to learn from.
struct RankingSample {
    Position position;
    std::int32_t context;
    std::int32_t size = 0;
    std::array<Play, kRankedPlays> plays{};
    std::array<float, kRankedPlays> losses{};

    /// Takes plays from the best down. It keeps the truly best, and fills up with the pruner's favourites.
    void add(Play play, float loss, int pruner_rank) {
        constexpr int kAlwaysKept = 3;
        if (size == kRankedPlays || (size >= kAlwaysKept && pruner_rank >= kRankedPlays)) return;
        plays[size] = play;
        losses[size++] = loss;
    }
};

/// The share of plays that are not the best.
constexpr float kExploration = 0.05F;

/// A rank from 1 below `size`, the likelier the less its `loss(rank)`; or 0 if there is only one play.
template <typename Loss>
int draw_rival_rank(int size, Random& random, Loss loss) {
    constexpr float kTemperature = 0.05F;
    int rival = 0;
    float total = 0;
    for (int rank = 1; rank < size; ++rank) {
        const float weight = std::exp((loss(1) - loss(rank)) / kTemperature);
        total += weight;
        if (random.uniform() * total <= weight) rival = rank;
    }
    return rival;
}

}  // namespace nardy
