#pragma once

#include <vector>

namespace nardy {

/// Chances of winning a match, by the points that each player still needs.
class MatchEquities {
   public:
    static constexpr int kMostAway = 256;

    /// Entry [i][j] of `before_crawford` is the chance at i + 1 away against j + 1 away; entry [i] of `after_crawford`
    /// is the trailer's at i + 1 away. Both are extended to kMostAway. Throws Error for a table of the wrong shape.
    MatchEquities(const std::vector<std::vector<double>>& before_crawford, const std::vector<double>& after_crawford);

    /// The Kazaross-XG2 table.
    static const MatchEquities& standard();

    /// The chance of the player who needs `away` points; 0 or less means that the match is won.
    /// Throws Error beyond kMostAway.
    [[nodiscard]] double chance(int away, int other_away, bool after_crawford) const;

   private:
    // Only the trailer's chances are kept: tiny ones stay precise, and the two players' always add up to 1.
    std::vector<std::vector<double>> trailer_;  ///< [away - 1][leader's away - 1]
    std::vector<double> trailer_after_crawford_;
};

}  // namespace nardy
