#include "training/stakes.h"

#include <algorithm>
#include <vector>

#include "cube/frame.h"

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

Frame limited_money(Random& random) {
    Frame frame;
    frame.rules.max_cube = low_limit(random);
    frame.rules.jacoby = happens(random, 30);
    return frame;
}

Frame match_score(Random& random) {
    Frame frame;
    frame.away = {points_needed(random), points_needed(random)};
    frame.rules.crawford = happens(random, 90);
    const auto [leader, trailer] = std::minmax(frame.away[0], frame.away[1]);
    frame.crawford = frame.rules.crawford && leader == 1 && trailer > 1 && happens(random, 50);
    if (happens(random, 5)) frame.rules.max_cube = low_limit(random);
    return frame;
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
    const Frame frame = happens(random, 6) ? limited_money(random) : match_score(random);
    const Stakes stakes = frame.terms(MatchEquities::standard(), true).stakes();
    return frame.is_match() && happens(random, 20) ? distorted(stakes, random) : stakes;
}

}  // namespace nardy
