#include "cuda/dealer.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "cuda/trials.h"

namespace nardy::cuda {

Dealer::Dealer(Model model, RolloutJob job)
    : model_(std::move(model)),
      job_(std::move(job)),
      table_{job_.stakes, job_.rules, job_.settings},
      searcher_(model_, job_.rules, job_.stakes, never_) {
    job_.check();
}

std::vector<Node> Dealer::starts(std::uint16_t table) const {
    std::vector<Node> nodes;
    nodes.reserve(job_.starts.size());
    for (const auto& [position, cube, may_double] : job_.starts) nodes.push_back({position, cube, table, may_double});
    return nodes;
}

void Dealer::deal(std::uint64_t first, std::span<TrialDice> dice) const {
    DiceStream stream(job_.settings.seed, job_.settings.no_opening_double);
    for (TrialDice& each : dice) each = stream.of_trial(first++);
}

std::vector<Total> Dealer::solve(std::span<const Node> nodes) {
    std::vector<Total> totals(nodes.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const Node& node = nodes[index];
        const CubeVerdict verdict = searcher_.settled_verdict(node.position, node.cube);
        totals[index].add(last_value(node, table_, {verdict.chances, verdict.equities}), node.cube.player, 1);
    }
    return totals;
}

RolloutSums Dealer::tally(std::uint64_t first, std::span<const int> active, std::span<const Total> totals,
                          int threads) const {
    constexpr std::size_t kTrialsPerShare = 1 << 16;
    const std::size_t count = totals.size() / std::max<std::size_t>(active.size(), 1);
    job_.check_range(first, count, active);

    RolloutSums sums(static_cast<int>(job_.starts.size()));
    std::mutex merging;
    const auto work = [&](int /*worker*/, std::size_t begin, std::size_t end) {
        RolloutSums own(sums.candidates());
        DiceStream stream(job_.settings.seed, job_.settings.no_opening_double);
        for (std::size_t row = begin; row < end; ++row) {
            own.add(stream.of_trial(first + row), active, totals.subspan(row * active.size(), active.size()));
        }
        const std::scoped_lock lock(merging);
        sums.merge(own);
    };
    StopFlag stop;
    count <= kTrialsPerShare ? work(0, 0, count) : share_out(count, kTrialsPerShare, threads, stop, work, {});
    return sums;
}

}  // namespace nardy::cuda
