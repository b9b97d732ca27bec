#include "eval/evaluator.h"

#include <algorithm>

#include "eval/bearoff.h"
#include "eval/saving.h"

namespace nardy {
namespace {

std::array<Accumulator, 2> for_each_player(const Matrix& rows) { return {Accumulator(rows), Accumulator(rows)}; }

}  // namespace

Evaluator::Evaluator(const Model& model, Rules rules)
    : model_(model),
      rules_(rules),
      scout_accumulators_(for_each_player(model.network.weights(Role::Scout).checkers)),
      judge_accumulators_(for_each_player(model.network.weights(Role::Judge).checkers)),
      pruner_accumulators_(for_each_player(model.network.pruner().position)) {}

bool Evaluator::is_looked_up(const Position& position) const {
    return !needs_network(position) || is_small_ending(position);
}

Probabilities Evaluator::look_up(const Position& position) {
    if (position.is_over()) return final_result(position, rules_);
    if (is_exact_bearoff(position) || !is_small_ending(position)) return bearoff_probabilities(position);
    return {.win = endings_.before_roll(position, 0)[0]};
}

Outputs Evaluator::outputs(const Position& position, int turn, Role role) {
    const bool judge = role == Role::Judge && model_.network.has_judge();
    Accumulator& accumulator = (judge ? judge_accumulators_ : scout_accumulators_)[turn & 1];
    const Weights& weights = model_.network.weights(role);
    const auto kernel = weights.shape.is_chained() ? model_.kernels->evaluate_chained : model_.kernels->evaluate_gated;
    return kernel(weights, position, accumulator);
}

OutputReader Evaluator::reader(Role role) const { return {model_.network.weights(role).shape.learnt, rules_}; }

Probabilities Evaluator::evaluate(const Position& position, int turn, Role role) {
    return is_looked_up(position) ? look_up(position) : reader(role).chances(outputs(position, turn, role), position);
}

bool Evaluator::is_assessed_by_network(const Position& position, Role role) const {
    if (model_.network.weights(role).shape.learnt == Learnt::Chances) return !is_looked_up(position);
    return !is_tabulated(position) && !is_small_ending(position);
}

Assessment Evaluator::assess(const Position& position, int turn, Role role) {
    if (is_assessed_by_network(position, role)) return reader(role).assessment(outputs(position, turn, role), position);
    return is_tabulated(position) ? tabulated(position, rules_) : Assessment{look_up(position), std::nullopt};
}

template <typename Wanted, typename Use>
void Evaluator::run_batch(std::span<const Position> positions, Wanted wanted, Use use) {
    const Weights& weights = model_.network.weights(Role::Judge);
    // Contact by head, then races.
    constexpr int kRaces = Shape::kMostHeads;
    std::array<std::array<const Position*, kBatch>, kRaces + 1> groups;
    std::array<std::size_t, kRaces + 1> sizes{};
    for (std::size_t index = 0; index < positions.size(); ++index) {
        const Position& position = positions[index];
        if (!wanted(index)) continue;
        if (weights.shape.is_chained()) {
            use(index, outputs(position, 0, Role::Judge));
        } else {
            const int group = position.is_race() ? kRaces : weights.shape.head_of(position);
            groups[group][sizes[group]++] = &position;
        }
    }
    for (std::size_t group = 0; group < groups.size(); ++group) {
        const auto members = std::span(groups[group]).first(sizes[group]);
        if (members.empty()) continue;
        std::array<Outputs, kBatch> found;
        model_.kernels->evaluate_batch(weights, model_.network.stacks(), members, found.data());
        for (std::size_t index = 0; index < members.size(); ++index) {
            use(members[index] - positions.data(), found[index]);
        }
    }
}

void Evaluator::evaluate_batch(std::span<const Position> positions, Probabilities* results) {
    const auto wanted = [&](std::size_t index) {
        const bool is_known = is_looked_up(positions[index]);
        if (is_known) results[index] = look_up(positions[index]);
        return !is_known;
    };
    run_batch(positions, wanted, [&](std::size_t index, const Outputs& outputs) {
        results[index] = reader(Role::Judge).chances(outputs, positions[index]);
    });
}

void Evaluator::assess_batch(std::span<const Position> positions, Assessment* results) {
    const auto wanted = [&](std::size_t index) {
        const bool is_known = !is_assessed_by_network(positions[index], Role::Judge);
        if (is_known) results[index] = assess(positions[index]);
        return !is_known;
    };
    run_batch(positions, wanted, [&](std::size_t index, const Outputs& outputs) {
        results[index] = reader(Role::Judge).assessment(outputs, positions[index]);
    });
}

Shortlist Evaluator::shortlist(const Position& position, Roll roll, Breadth breadth, int turn) {
    generate_plays(position, roll, rules_, plays_);
    Shortlist list;
    if (plays_.size <= 1) {
        list.plays[list.size++] = plays_.size == 1 ? plays_[0] : Play{0};
        return list;
    }
    if (is_looked_up(position)) {
        if (plays_.size <= Shortlist::kCapacity) {
            for (const Play play : plays_) list.plays[list.size++] = play;
            return list;
        }
        breadth = kEveryLikelyPlay;
    }

    model_.kernels->score_plays(model_.network.pruner(), position, roll, plays_, pruner_accumulators_[turn & 1],
                                scores_.data());
    std::int32_t top = scores_[0];
    for (int index = 1; index < plays_.size; ++index) top = std::max(top, scores_[index]);
    if (is_saving_a_gammon(position)) {
        promote_the_saving_play(plays_.size, [&](int index) { return plays_[index]; }, scores_.data(), top);
    }
    const std::int64_t floor = breadth.least_score(top);

    // Score and index in one word, so that sorting is cheap and ties go to the earlier play.
    std::array<std::int64_t, kMostPlays + 1> kept;
    int count = 0;
    for (int index = 0; index < plays_.size; ++index) {
        kept[count] = -std::int64_t{scores_[index]} * 4096 + index;
        count += scores_[index] >= floor ? 1 : 0;
    }
    list.size = std::min(count, breadth.most);
    std::sort(kept.begin(), kept.begin() + count);
    for (int rank = 0; rank < list.size; ++rank) list.plays[rank] = plays_[static_cast<int>(kept[rank] & 4095)];
    return list;
}

}  // namespace nardy
