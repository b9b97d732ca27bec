#include "levels/short_trials.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace nardy {
namespace {

/// A level has no seed to choose, so the same question always gets the same answer.
constexpr std::uint64_t kSeed = 1;

/// `value_of(trial)` gives each of at least two values.
template <typename ValueOf>
Estimate estimate_of(int count, ValueOf value_of) {
    double sum = 0;
    for (int trial = 0; trial < count; ++trial) sum += value_of(trial);
    const double mean = sum / count;
    double squares = 0;
    for (int trial = 0; trial < count; ++trial) squares += (value_of(trial) - mean) * (value_of(trial) - mean);
    return {mean, std::sqrt(squares / count / (count - 1))};
}

}  // namespace

ShortTrials::ShortTrials(const Searcher& searcher, const Start& origin, std::vector<Start> starts, int turns,
                         int threads)
    : model_(searcher.model()),
      stop_(searcher.stop()),
      rulebook_{searcher.stakes(), searcher.rules(), {.seed = kSeed, .truncate = turns}, origin},
      starts_(std::move(starts)),
      players_(threads),
      scores_(starts_.size()) {}

void ShortTrials::play(std::span<const int> candidates, int count) {
    std::vector<std::pair<int, int>> wanted;
    for (const int candidate : candidates) {
        for (int trial = trials(candidate); trial < count; ++trial) wanted.emplace_back(candidate, trial);
        scores_[candidate].resize(std::max(trials(candidate), count));
    }
    // Trials with the same first roll come together, so that one thread works out most of what they share.
    DiceStream stream(kSeed, false);
    std::ranges::sort(wanted, {}, [&](std::pair<int, int> each) {
        return std::tuple(each.first, stream.of_trial(each.second).roll(0).index(), each.second);
    });

    const auto work = [&](int worker, std::size_t first, std::size_t last) {
        auto& player = players_[worker];
        if (!player) player = std::make_unique<TrialPlayer>(model_, rulebook_, stop_);
        DiceStream dice = stream;
        for (const auto& [candidate, trial] : std::span(wanted).subspan(first, last - first)) {
            const Quantities score = player->play(starts_[candidate], dice.of_trial(trial)).score;
            scores_[candidate][trial] = rulebook_.origin.cube.player == 0 ? score : score.flipped();
        }
    };
    constexpr std::size_t kTrialsAtOnce = 8;
    StopFlag unused;  // The players watch the searcher's flag.
    share_out(wanted.size(), kTrialsAtOnce, static_cast<int>(players_.size()), unused, work, {});
}

Quantities ShortTrials::mean(int candidate, int count) const {
    Quantities sum;
    for (const Quantities& score : std::span(scores_[candidate]).first(count)) sum = sum + score;
    return sum * (1.0 / count);
}

Estimate ShortTrials::equity(int candidate) const {
    return estimate_of(trials(candidate), [&](int trial) { return scores_[candidate][trial].values[kEquityQuantity]; });
}

Estimate ShortTrials::difference(int candidate, int rival) const {
    return estimate_of(std::min(trials(candidate), trials(rival)), [&](int trial) {
        return scores_[candidate][trial].values[kEquityQuantity] - scores_[rival][trial].values[kEquityQuantity];
    });
}

}  // namespace nardy
