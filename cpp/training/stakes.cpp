#include "training/stakes.h"

#include <algorithm>
#include <vector>

#include "cube/scoring.h"

namespace nardy {
namespace {

bool happens(Random& random, int percent) { return random.below(100) < percent; }

int points_needed(Random& random) {
    if (happens(random, 60)) return 2 + random.below(4);
    if (happens(random, 75)) return 1 + random.below(9);
    return 1 + random.below(25);
}

/// A limit of 2, 4, 8 or 16.
int low_limit(Random& random) { return 2 << random.below(4); }

Conditions limited_money(Random& random) {
    Conditions conditions;
    conditions.rules.max_cube = low_limit(random);
    conditions.rules.jacoby = happens(random, 30);
    return conditions;
}

Conditions match_score(Random& random) {
    Conditions conditions;
    conditions.away = {points_needed(random), points_needed(random)};
    conditions.rules.crawford = happens(random, 90);
    const auto [leader, trailer] = std::minmax(conditions.away[0], conditions.away[1]);
    conditions.crawford = conditions.rules.crawford && leader == 1 && trailer > 1 && happens(random, 50);
    if (happens(random, 5)) conditions.rules.max_cube = low_limit(random);
    return conditions;
}

/// Stretches what each player gains beyond a single win. Endings that were worth the same still are.
Stakes distorted(const Stakes& stakes, Random& random) {
    const auto draw_stretch = [&] { return 0.75F + 0.6F * random.uniform(); };
    const std::array stretches{draw_stretch(), draw_stretch()};
    std::vector<Level> levels;
    for (int index = 0; index < stakes.size(); ++index) {
        Level& level = levels.emplace_back(stakes[index]);
        for (int player = 0; player < 2; ++player) {
            for (float& worth : level.win[player]) worth = 1 + (worth - 1) * stretches[player];
        }
    }
    return {levels, Owner::Centre, false};
}

}  // namespace

Stakes training_stakes(Random& random) {
    const Conditions conditions = happens(random, 6) ? limited_money(random) : match_score(random);
    const Stakes stakes = Scoring(conditions, MatchEquities::standard(), true).stakes();
    return conditions.is_match() && happens(random, 20) ? distorted(stakes, random) : stakes;
}

}  // namespace nardy
