#include "search/searcher.h"

#include <string>
#include <utility>

#include "base/error.h"
#include "eval/bearoff.h"

namespace nardy {
namespace {

constexpr std::size_t kAssessments = 1 << 10;
constexpr std::size_t kSmallCache = 1 << 8;
constexpr std::size_t kLargeCache = 1 << 15;

/// For each roll, the weights out of 36 of the next rolls that the judge sees. The 36 throws are paired with all 36
/// next throws, so an error that belongs to either roll alone is corrected in full.
constexpr auto kJudgedAfter = [] {
    std::array<std::array<float, kDistinctRolls>, kDistinctRolls> table{};
    for (int first = 0; first < 36; ++first) {
        const Roll roll = Roll::from_throw(first);
        const Roll next = Roll::from_throw((11 * first + 3) % 36);
        table[roll.index()][next.index()] += 36.F / static_cast<float>(roll.ways());
    }
    return table;
}();

}  // namespace

int checked_plies(int plies) {
    if (plies < 0 || plies > kMostPlies) throw Error("plies must be 0 to 4, not " + std::to_string(plies));
    return plies;
}

Searcher::Searcher(const Model& model, Rules rules, const Stakes& stakes, const StopFlag& stop)
    : model_(model),
      stakes_(stakes),
      stop_(stop),
      evaluator_(model, rules),
      endings_(CubefulRace(stakes_)),
      assessments_(has_judge() ? kAssessments : 0) {}

void Searcher::play_for(const Stakes& stakes) {
    stakes_ = stakes;
    endings_.forget();
    cache_.clear();
}

CubeVerdict Searcher::verdict(const Position& position, CubeState cube, int plies) {
    if (plies == 0 || is_known_exactly(position, cube)) {
        return verdict(position, assess(position, cube, Role::Judge), cube);
    }
    const Outlook outlook = look_ahead(position, cube, plies);
    const float kept = outlook.no_double[0];
    if (!stakes_.may_double(cube)) return {outlook.chances, {kept, kept, kept}};
    const CubeEquities equities = cube_equities(kept, outlook.no_double[2], stakes_, cube);
    return {outlook.chances, equities, CubeAction::of(equities, stakes_, cube)};
}

CubeVerdict Searcher::verdict(const Position& position, const Assessment& assessment, CubeState cube) {
    const CubeEquities equities = equities_of(position, assessment, cube);
    if (!stakes_.may_double(cube) || position.is_over()) return {assessment.chances, equities};
    return {assessment.chances, equities, CubeAction::of(equities, stakes_, cube)};
}

CubeEquities Searcher::equities_of(const Position& position, const Assessment& assessment, CubeState cube) {
    return cube_equities(position, stakes_, cube,
                         [&](CubeState state) { return no_double(position, assessment, state); });
}

bool Searcher::might_double(const Position& position, CubeState cube) {
    if (!has_judge()) return true;
    return is_near_a_double(equities_of(position, assess(position, cube, Role::Scout), cube), stakes_, cube);
}

Choice Searcher::judge(const Position& position, Play play, CubeState cube, int plies) {
    if (plies == 0) return glance(position, play, cube, Role::Judge);
    const Position result = after(position, play);
    return {play, verdict(result, cube.flipped(), plies).value().flipped(), result.opponent.count[kOff], std::nullopt};
}

Choice Searcher::glance(const Position& position, Play play, CubeState cube, Role role) {
    const Position result = after(position, play);
    const CubeState next = cube.flipped();
    const Assessment reply = assess(result, next, role);
    const float equity = equities_of(result, reply, next).best();
    return {play, Value{reply.chances, equity}.flipped(), result.opponent.count[kOff], reply.money};
}

/// For a judge, the plays that the scout cannot tell from the best.
Shortlist Searcher::candidates(const Position& position, Roll roll, CubeState cube, Role role) {
    const bool for_judge = role == Role::Judge && has_judge();
    Shortlist plays = evaluator_.shortlist(position, roll, scout_breadth(stakes_, for_judge), cube.player);
    if (!for_judge || plays.size == 1) return plays;

    std::array<std::pair<float, int>, Shortlist::kCapacity> losses;
    for (int index = 0; index < plays.size; ++index) {
        losses[index] = {-glance(position, plays.plays[index], cube, Role::Scout).value.equity, index};
    }
    std::sort(losses.begin(), losses.begin() + plays.size);
    const float most_loss = losses[0].first + judged_margin(position, stakes_, cube);
    Shortlist close;
    while (close.size < std::min(plays.size, kMostJudged) && losses[close.size].first <= most_loss) {
        close.plays[close.size] = plays.plays[losses[close.size].second];
        ++close.size;
    }
    return close;
}

Choice Searcher::best_of(const Position& position, const Shortlist& plays, CubeState cube, Role role) {
    Choice best = glance(position, plays.plays[0], cube, role);
    for (int index = 1; index < plays.size; ++index) {
        const Choice choice = glance(position, plays.plays[index], cube, role);
        if (choice.beats(best)) best = choice;
    }
    return best;
}

Choice Searcher::best_valued(const Position& position, Roll roll, CubeState cube, Role role) {
    return best_of(position, candidates(position, roll, cube, role), cube, role);
}

Play Searcher::best_play(const Position& position, Roll roll, CubeState cube, Role role) {
    const Shortlist plays = candidates(position, roll, cube, role);
    return plays.size == 1 ? plays.plays[0] : best_of(position, plays, cube, role).play;
}

CubeState Searcher::cube_state(CubeState base, int index) {
    if (index == 0) return base;
    return {base.player, base.level + (index + 1) / 2, index % 2 == 1 ? Owner::Mover : Owner::Opponent};
}

bool Searcher::is_known_exactly(const Position& position, CubeState cube) const {
    return position.is_over() || is_small_ending(position) ||
           (is_exact_bearoff(position) && (stakes_.is_dead(cube) || stakes_.is_unlimited(cube.level + 2)));
}

Assessment Searcher::assess(const Position& position, CubeState cube, Role role) {
    const bool is_dead = stakes_.is_dead(cube);
    const auto afresh = [&]() -> Assessment {
        if (is_dead) return {evaluator_.evaluate(position, cube.player, role), std::nullopt};
        return evaluator_.assess(position, cube.player, role);
    };
    if (assessments_.empty()) return afresh();
    const std::uint64_t key = random_word(position.key(), 2 * static_cast<int>(role) + (is_dead ? 1 : 0));
    Remembered& entry = assessments_[key % kAssessments];
    if (entry.key != key) entry = {key, afresh()};
    return entry.assessment;
}

float Searcher::no_double(const Position& position, const Assessment& assessment, CubeState cube) {
    if (stakes_.is_dead(cube)) return dead_cube_equity(assessment.chances, stakes_, cube);
    const bool is_tabulated = assessment.money && stakes_.is_unlimited(cube.level);
    if (!is_tabulated && is_small_ending(position)) {
        return endings_.before_roll(position, cube.player)[CubefulRace::index_of(cube)];
    }
    return no_double_equity(position, assessment, stakes_, cube);
}

Searcher::Outlook Searcher::leaf(const Position& position, const Assessment& assessment, CubeState cube) {
    Outlook outlook{assessment.chances};
    for (int index = 0; index < kCubeStates && cube_state(cube, index).level < stakes_.size(); ++index) {
        outlook.no_double[index] = no_double(position, assessment, cube_state(cube, index));
    }
    return outlook;
}

void Searcher::Outlook::add(const Outlook& other, float weight) {
    chances.add(other.chances, weight);
    for (int index = 0; index < kCubeStates; ++index) no_double[index] += weight * other.no_double[index];
}

Searcher::Outlook Searcher::Outlook::divided_by(float total) const {
    Outlook mean{chances.divided_by(total), no_double};
    for (float& equity : mean.no_double) equity /= total;
    return mean;
}

Searcher::Outlook Searcher::backed_up(Outlook reply, const Position& result, CubeState cube) const {
    constexpr std::array<int, kCubeStates> kSeenByOpponent{0, 2, 1, 4, 3};
    constexpr std::array<int, 3> kAfterDouble{2, 4, 4};
    for (int index = 0; index < std::ssize(kAfterDouble) && !result.is_over(); ++index) {
        const CubeState state = cube_state(cube.flipped(), index);
        if (state.level >= stakes_.size() || !stakes_.may_double(state)) continue;
        reply.no_double[index] =
            cube_equities(reply.no_double[index], reply.no_double[kAfterDouble[index]], stakes_, state).best();
    }
    Outlook ours{reply.chances.flipped()};
    for (int index = 0; index < kCubeStates; ++index) ours.no_double[index] = -reply.no_double[kSeenByOpponent[index]];
    return ours;
}

Searcher::Outlook Searcher::outlook_after(const Position& position, const Choice& choice, CubeState cube) {
    const Position result = after(position, choice.play);
    return backed_up(leaf(result, {choice.value.chances.flipped(), choice.money}, cube.flipped()), result, cube);
}

Searcher::Outlook Searcher::look_ahead(const Position& position, CubeState cube, int plies) {
    if (plies == 0 || is_known_exactly(position, cube))
        return leaf(position, assess(position, cube, Role::Judge), cube);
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
    const CubeState next = cube.flipped();
    Outlook sum;
    for (const Roll roll : kRolls) {
        const auto ways = static_cast<float>(roll.ways());
        if (plies == 1) {
            sum.add(outlook_after(position, best_valued(position, roll, cube, Role::Judge), cube), ways);
            continue;
        }
        const Position result = after(position, best_play(position, roll, cube, Role::Scout));
        const bool is_scouted = plies == 2 && has_judge() && !is_known_exactly(result, next);
        const Outlook reply = is_scouted ? scouted_ply(result, next, roll) : look_ahead(result, next, plies - 1);
        sum.add(backed_up(reply, result, cube), ways);
    }
    const Outlook mean = sum.divided_by(36);
    return plies == 2 && has_judge() ? repaired(mean, cube) : mean;
}

/// A sampled correction can carry a chance a little beyond what is possible. The equities move with the chances.
Searcher::Outlook Searcher::repaired(const Outlook& outlook, CubeState cube) const {
    Outlook result{outlook.chances.repaired(), outlook.no_double};
    for (int index = 0; index < kCubeStates && cube_state(cube, index).level < stakes_.size(); ++index) {
        const CubeState state = cube_state(cube, index);
        result.no_double[index] +=
            dead_cube_equity(result.chances, stakes_, state) - dead_cube_equity(outlook.chances, stakes_, state);
    }
    return result;
}

/// The last ply of a deeper search. The scout values every roll, and the judge a sample, whose mean difference corrects
/// them all.
Searcher::Outlook Searcher::scouted_ply(const Position& position, CubeState cube, Roll previous) {
    const auto& sample = kJudgedAfter[previous.index()];
    Outlook sum;
    for (const Roll roll : kRolls) {
        const Choice choice = best_valued(position, roll, cube, Role::Scout);
        const float weight = sample[roll.index()];
        sum.add(outlook_after(position, choice, cube), static_cast<float>(roll.ways()) - weight);
        if (weight > 0)
            sum.add(outlook_after(position, glance(position, choice.play, cube, Role::Judge), cube), weight);
    }
    return sum.divided_by(36);
}

}  // namespace nardy
