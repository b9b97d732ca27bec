#pragma once

#include <optional>

#include "board/plays.h"
#include "cube/cubeful.h"
#include "eval/breadth.h"

// How a play is chosen at 0-ply, and when the judge is asked.
namespace nardy {

/// What a position is worth to one player.
struct Value {
    Probabilities chances;
    float equity = 0;

    [[nodiscard]] Value flipped() const { return {chances.flipped(), -equity}; }
};

/// A play, with its value for the player who makes it.
struct Choice {
    Play play{0};
    Value value;
    int borne_off = 0;
    /// At 0-ply, those of the result, for the opponent.
    std::optional<MoneyEquities> money;

    /// Where the stakes cannot tell two plays apart, the one that a person would make comes first.
    [[nodiscard]] bool beats(const Choice& other) const {
        if (value.equity != other.value.equity) return value.equity > other.value.equity;
        const float cubeless = value.chances.equity();
        const float other_cubeless = other.value.chances.equity();
        return cubeless != other_cubeless ? cubeless > other_cubeless : borne_off > other.borne_off;
    }
};

/// How many plays the scout sees. The pruner learnt money play, so at a match score it is trusted less.
inline Breadth scout_breadth(const Stakes& stakes, bool for_judge) {
    if (for_judge) return {9.F, 8};
    return stakes.is_money() ? Breadth{2.5F, 5} : Breadth{3.F, 6};
}

constexpr int kMostJudged = 3;

/// The judge is asked about the plays that the scout puts this near to the best.
inline float judged_margin(const Position& position, const Stakes& stakes, CubeState cube) {
    return (position.is_race() ? 0.003F : 0.016F) * stakes.unit(cube);
}

/// Whether the scout's equities leave the judge anything to decide.
inline bool is_near_a_double(const CubeEquities& equities, const Stakes& stakes, CubeState cube) {
    return equities.doubled() > equities.no_double - 0.035F * stakes.unit(cube);
}

}  // namespace nardy
