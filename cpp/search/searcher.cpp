#include "search/searcher.h"

#include <string>

#include "base/error.h"
#include "eval/bearoff.h"

namespace nardy {
namespace {

constexpr Breadth kMoneyBreadth{2.5F, 5};
/// The pruner learnt money play, so at a match score it is trusted less.
constexpr Breadth kMatchBreadth{3.F, 6};
constexpr std::size_t kSmallCache = 1 << 8;
constexpr std::size_t kLargeCache = 1 << 15;

}  // namespace

int checked_plies(int plies) {
    if (plies < 0 || plies > kMostPlies) throw Error("plies must be 0 to 4, not " + std::to_string(plies));
    return plies;
}

Searcher::Searcher(const Model& model, Rules rules, const Stakes& stakes, const StopFlag& stop)
    : model_(model),
      stakes_(stakes),
      stop_(stop),
      breadth_(stakes.is_money() ? kMoneyBreadth : kMatchBreadth),
      evaluator_(model, rules) {}

CubeVerdict Searcher::verdict(const Position& position, CubeState cube, int plies) {
    const Outlook outlook = look_ahead(position, cube, plies);
    const float no_double = outlook.no_double[0];
    if (!stakes_.may_double(cube) || position.is_over()) return {outlook.chances, {no_double, no_double, no_double}};
    return {outlook.chances,
            {no_double, with_beaver(outlook.no_double[2], stakes_, cube.level), stakes_.single_win(cube)}};
}

Value Searcher::value(const Position& position, CubeState cube, int plies) {
    if (plies == 0) {
        const Probabilities chances = evaluator_.evaluate(position, cube.player);
        return {chances, static_equity(position, chances, stakes_, cube)};
    }
    const CubeVerdict found = verdict(position, cube, plies);
    return {found.chances, found.equities.best()};
}

Choice Searcher::judge(const Position& position, Play play, CubeState cube, int plies) {
    const Position result = after(position, play);
    return {play, value(result, cube.flipped(), plies).flipped(), result.opponent.count[kOff]};
}

Choice Searcher::best_of(const Position& position, const Shortlist& plays, CubeState cube) {
    Choice best = judge(position, plays.plays[0], cube, 0);
    for (int index = 1; index < plays.size; ++index) {
        const Choice choice = judge(position, plays.plays[index], cube, 0);
        if (choice.beats(best)) best = choice;
    }
    return best;
}

Choice Searcher::choose(const Position& position, Roll roll, CubeState cube) {
    return best_of(position, evaluator_.shortlist(position, roll, breadth_, cube.player), cube);
}

Play Searcher::pick(const Position& position, Roll roll, CubeState cube) {
    const Shortlist plays = evaluator_.shortlist(position, roll, breadth_, cube.player);
    return plays.size == 1 ? plays.plays[0] : best_of(position, plays, cube).play;
}

CubeState Searcher::cube_state(CubeState base, int index) {
    if (index == 0) return base;
    return {base.player, base.level + (index + 1) / 2, index % 2 == 1 ? Owner::Mover : Owner::Opponent};
}

bool Searcher::is_known_exactly(const Position& position, CubeState cube) const {
    return position.is_over() ||
           (is_exact_bearoff(position) && (stakes_.is_dead(cube) || stakes_.is_unlimited(cube.level + 2)));
}

Searcher::Outlook Searcher::leaf(const Position& position, const Probabilities& chances, CubeState cube) const {
    if (cube.level + 1 == stakes_.size()) return {chances, {dead_cube_equity(chances, stakes_, cube)}};
    Outlook outlook{chances};
    const CubeModel model(position, chances, stakes_);
    for (int index = 0; index < kCubeStates && cube_state(cube, index).level < stakes_.size(); ++index) {
        outlook.no_double[index] = model.no_double(cube_state(cube, index));
    }
    return outlook;
}

Searcher::Outlook Searcher::look_ahead(const Position& position, CubeState cube, int plies) {
    if (plies == 0 || is_known_exactly(position, cube))
        return leaf(position, evaluator_.evaluate(position, cube.player), cube);
    stop_.check();
    // A shallow search never repays the cost of a large cache.
    const std::size_t entries = plies > 2 ? kLargeCache : kSmallCache;
    if (cache_.size() < entries) cache_.resize(entries);

    const std::uint64_t key = random_word(position.key(), cube.index() * (kMostPlies + 1) + plies);
    CacheEntry& entry = cache_[key & (cache_.size() - 1)];
    if (entry.key != key) entry = {key, mean_over_rolls(position, cube, plies)};
    return entry.outlook;
}

Searcher::Outlook Searcher::mean_over_rolls(const Position& position, CubeState cube, int plies) {
    constexpr std::array<int, kCubeStates> kSeenByOpponent{0, 2, 1, 4, 3};
    constexpr std::array<int, 3> kAfterDouble{2, 4, 4};
    const CubeState next = cube.flipped();
    Outlook sum;
    for (const Roll roll : kRolls) {
        Position result;
        Outlook reply;
        if (plies == 1) {
            const Choice choice = choose(position, roll, cube);
            result = after(position, choice.play);
            reply = leaf(result, choice.value.chances.flipped(), next);
        } else {
            result = after(position, pick(position, roll, cube));
            reply = look_ahead(result, next, plies - 1);
        }
        for (int index = 0; index < std::ssize(kAfterDouble) && !result.is_over(); ++index) {
            const CubeState state = cube_state(next, index);
            if (state.level >= stakes_.size() || !stakes_.may_double(state)) continue;
            const float taken = with_beaver(reply.no_double[kAfterDouble[index]], stakes_, state.level);
            reply.no_double[index] = CubeEquities{reply.no_double[index], taken, stakes_.single_win(state)}.best();
        }
        const auto ways = static_cast<float>(roll.ways());
        sum.chances.add(reply.chances.flipped(), ways);
        for (int index = 0; index < kCubeStates; ++index)
            sum.no_double[index] -= ways * reply.no_double[kSeenByOpponent[index]];
    }
    sum.chances = sum.chances.divided_by(36);
    for (float& equity : sum.no_double) equity /= 36;
    return sum;
}

}  // namespace nardy
