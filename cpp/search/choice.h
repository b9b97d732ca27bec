#pragma once

#include "board/plays.h"
#include "cube/cubeful.h"
#include "eval/breadth.h"
#include "eval/saving.h"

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
    /// At 0-ply, the assessment of the result, for the opponent.
    Assessment reply;

    /// Where the stakes cannot tell two plays apart, the one that a person would make comes first.
    [[nodiscard]] bool beats(const Choice& other) const {
        if (value.equity != other.value.equity) return value.equity > other.value.equity;
        const float cubeless = value.chances.equity();
        const float other_cubeless = other.value.chances.equity();
        return cubeless != other_cubeless ? cubeless > other_cubeless : borne_off > other.borne_off;
    }
    [[nodiscard]] bool ties_with(const Choice& other) const { return !beats(other) && !other.beats(*this); }
};

/// How many plays the scout sees inside a search. The pruner learnt money play, so at a match score it is trusted less.
inline Breadth quick_breadth(const Position& position, const Stakes& stakes) {
    if (is_saving_a_gammon(position)) return {4.F, 6};
    return stakes.is_money() ? Breadth{2.5F, 5} : Breadth{3.F, 6};
}

/// How many it sees to measure a trial's luck. A best play that is missed adds to the trial's error, so in contact it
/// pays to see more, except for a double, which is rarer and has more plays. A file with no judge often makes the very
/// play that measured the luck, so it keeps to one breadth.
inline Breadth luck_breadth(const Position& position, Roll roll, const Stakes& stakes, bool has_judge) {
    const Breadth quick = quick_breadth(position, stakes);
    if (!has_judge || position.is_race()) return quick;
    return {(roll.is_double() ? 0.6F : 1.6F) * quick.score_gap, quick.most};
}

/// How many it sees when the play is to be made. A file with no judge is made for speed, so it sees fewer for money.
inline Breadth deciding_breadth(const Position& position, const Stakes& stakes, bool has_judge) {
    if (is_saving_a_gammon(position) && has_judge) return kEveryLikelyPlay;
    if (is_saving_a_gammon(position) || !stakes.is_money()) return {16.F, 16};
    return has_judge ? Breadth{9.F, 8} : quick_breadth(position, stakes);
}

/// Whether these are the stakes that the scout and the judge learnt, so that the cube network has nothing to add.
inline bool is_plain_money(const Stakes& stakes, CubeState cube) {
    return stakes.is_money() && (stakes.is_dead(cube) || stakes.is_unlimited(cube.level + 1));
}

/// Whether the play that was chosen to measure luck is also the one to make, so that nothing need be asked again.
inline bool is_quick_choice_final(const Position& position, const Stakes& stakes, CubeState cube, bool has_judge) {
    return !has_judge && is_plain_money(stakes, cube) &&
           deciding_breadth(position, stakes, has_judge) == quick_breadth(position, stakes);
}

constexpr int kMostJudged = 3;

/// The judge is asked about the plays that the scout puts this near to the best, whose `chances` these are. The more
/// open the game, the more the scout errs.
inline float judged_equity_gap(const Position& position, const Probabilities& chances, const Stakes& stakes,
                               CubeState cube) {
    constexpr float kGapPerVariance = 0.014F;
    /// With less variance than this, even a tie is not worth the judge's time.
    constexpr float kLeastVariance = 0.13F;
    constexpr float kRaceShare = 0.35F;
    /// The scout can also be sure of a gammon, or of none, and be wrong.
    constexpr float kLeastGapToSave = 0.008F;
    float gap = kGapPerVariance * (variance_of_result(chances, stakes, cube) - kLeastVariance);
    if (position.is_race()) gap *= kRaceShare;
    if (is_saving_a_gammon(position)) gap = std::max(gap, float{kLeastGapToSave});
    return gap * stakes.unit(cube);
}

/// Whether the scout's equities leave the judge anything to decide.
inline bool is_near_a_double(const CubeEquities& equities, const Stakes& stakes, CubeState cube) {
    return equities.doubled() > equities.no_double - 0.035F * stakes.unit(cube);
}

}  // namespace nardy
