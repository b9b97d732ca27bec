#pragma once

#include <array>
#include <cstdint>

#include "rollout/turns.h"
#include "search/searcher.h"

// With variance reduction, all the error of a trial is the scout's, and that is far larger in some games than in
// others. So a trial splits where much is at stake, and mostly stops where little is. Its branches have weights that
// keep its mean what it would have been.
namespace nardy {

/// The first two turns are stratified across trials, so they never branch.
constexpr int kFirstTurnToBranch = 2;
constexpr int kMostBranches = 8;

/// What a branch carries from turn to turn.
struct Standing {
    double weight = 1;
    /// How far the scout has lately had to revise its values on looking one roll ahead, in units of the cube. Where it
    /// has been wrong, it is likely to be wrong again.
    double surprise = 0;
    /// The chances that the scout gave the present position a turn ago.
    Probabilities foreseen = {};
};

/// Decides where the trials of one rollout split and stop. It keeps a reference to the rulebook.
class Branching {
   public:
    /// The searcher values the rulebook's origin.
    Branching(const Rulebook& rulebook, Searcher& searcher);

    [[nodiscard]] Standing first_standing() const { return {.surprise = usual_surprise_}; }

    /// Returns how many branches go on from one whose mover has these `chances` before the roll, and makes `standing`
    /// that of each. Whether it stops, with none, depends on the random `word`.
    int fork(const Position& position, const Probabilities& chances, CubeState cube, std::uint64_t word,
             Standing& standing) const;

   private:
    /// This is roughly in proportion to the error that the next turns will add to a trial.
    [[nodiscard]] double importance(const Position& position, const Probabilities& chances, CubeState cube,
                                    double surprise) const;

    const Rulebook& rulebook_;
    double usual_surprise_;
    double importance_of_origin_;
};

/// The throws of `count` branches, as numbers from 0 to 35. The first is the one that `came`, and the others are evenly
/// spaced from it in the order of the rolls' `equities`. So each alone is as likely to be one throw as another.
std::array<int, kMostBranches> spread_throws(int came, int count, const std::array<float, kDistinctRolls>& equities);

}  // namespace nardy
