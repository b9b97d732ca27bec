#include "games/player.h"

#include <limits>
#include <numbers>

#include "levels/levels.h"

namespace nardy {
namespace {

// No play packs to these.
constexpr std::uint64_t kDoubling = ~std::uint64_t{0};
constexpr std::uint64_t kTaking = kDoubling - 1;

/// Nearly normal, and the same on every platform: the sum of four uniform numbers.
float standard_noise(std::uint64_t word) {
    const std::uint64_t sum = (word & 0xFFFF) + (word >> 16 & 0xFFFF) + (word >> 32 & 0xFFFF) + (word >> 48);
    return (static_cast<float>(sum) / 0xFFFF - 2) * std::numbers::sqrt3_v<float>;
}

/// Most turns are so far from a double that trials would only confirm the search.
bool is_far_from_a_double(Searcher& searcher, const Position& position, CubeState cube) {
    constexpr float kEquityGap = 0.1F;
    const CubeEquities found = searcher.verdict(position, cube, kPliesOfLevels).equities;
    return found.doubled() < found.no_double - kEquityGap * searcher.stakes().unit(cube);
}

}  // namespace

float Player::noise(const Position& position, CubeState cube, std::uint64_t choice) const {
    const std::uint64_t word = random_word(random_word(seed_, position.key()), choice);
    return skill_.noise * searcher_.stakes().unit(cube) * standard_noise(word);
}

Play Player::play(const Position& position, Roll roll, CubeState cube) {
    if (skill_.noise == 0 && skill_.depth == 0) return searcher_.best_play(position, roll, cube, Role::Judge);
    if (skill_.noise == 0) {
        RankingRequest request{.depth = skill_.depth, .threads = threads_};
        if (is_level(skill_.depth)) {
            // A play that the search leaves without a rival needs no trials.
            request.least = 1;
            request.stops_early = true;
        }
        std::vector<RankedPlay> ranking;
        rank_at_depth(searcher_, position, roll, cube, request, ranking);
        return ranking.empty() ? Play{0} : ranking[0].choice.play;
    }
    PlayList plays;
    generate_plays(position, roll, searcher_.rules(), plays);
    Play best{0};
    float most = std::numeric_limits<float>::lowest();
    for (const Play play : plays) {
        // The noise would drown what the judge adds.
        const float equity = searcher_.glance(position, play, cube, Role::Scout).value.equity;
        if (const float seen = equity + noise(position, cube, play.packed); seen > most) {
            most = seen;
            best = play;
        }
    }
    return best;
}

bool Player::doubles(const Position& position, CubeState cube) {
    if (!may_double(position, searcher_.stakes(), cube)) return false;
    if (skill_.noise == 0 && skill_.depth == 0 && !searcher_.might_double(position, cube)) return false;
    if (is_level(skill_.depth) && is_far_from_a_double(searcher_, position, cube)) return false;
    CubeEquities seen = verdict_at_depth(searcher_, position, cube, skill_.depth, threads_).equities;
    seen.no_double -= noise(position, cube, kDoubling);
    return CubeAction::of(position, seen, searcher_.stakes(), cube).doubles();
}

Answer Player::answer(const Position& position, CubeState cube) {
    auto [chances, seen, action] = verdict_at_depth(searcher_, position, cube, skill_.depth, threads_);
    if (!action.is_available() || action.answer == Answer::Beaver) return action.answer;
    seen.double_take += noise(position, cube, kTaking);
    return seen.is_passed() ? Answer::Pass : Answer::Take;
}

}  // namespace nardy
