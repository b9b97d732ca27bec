#include "eval/evaluator.h"

#include <algorithm>

#include "eval/bearoff.h"

namespace nardy {
namespace {

std::array<Accumulator, 2> for_each_player(const Matrix& rows) { return {Accumulator(rows), Accumulator(rows)}; }

/// Owning the cube never costs, and a centred one lies between the other two.
MoneyEquities learnt_equities(const Outputs& outputs, const Probabilities& chances, bool is_scaled) {
    const float scale = is_scaled ? 4 * chances.win * (1 - chances.win) : 1;
    const auto [centred, ours, theirs, jacoby] = outputs.cube;
    const float most = std::max(ours, 0.F);
    const float least = std::min(theirs, 0.F);
    const float cubeless = chances.equity();
    return {{cubeless + scale * std::clamp(centred, least, most), cubeless + scale * most, cubeless + scale * least},
            (is_scaled ? 2 * chances.win - 1 : cubeless) + scale * jacoby};
}

}  // namespace

Evaluator::Evaluator(const Model& model, Rules rules)
    : model_(model),
      rules_(rules),
      scout_accumulators_(for_each_player(model.network.weights(Role::Scout).checkers)),
      judge_accumulators_(for_each_player(model.network.weights(Role::Judge).checkers)),
      pruner_accumulators_(for_each_player(model.network.pruner().position)) {}

bool Evaluator::is_looked_up(const Position& position) const { return !needs_network(position) || is_solved(position); }

Probabilities Evaluator::look_up(const Position& position) {
    if (position.is_over()) return final_result(position, rules_);
    if (is_exact_bearoff(position) || !is_solved(position)) return bearoff_probabilities(position);
    return {.win = endings_.before_roll(position, 0)[0]};
}

Outputs Evaluator::run(const Position& position, int turn, Role role) {
    const bool judge = role == Role::Judge && model_.network.has_judge();
    Accumulator& accumulator = (judge ? judge_accumulators_ : scout_accumulators_)[turn & 1];
    const Weights& weights = model_.network.weights(role);
    const auto kernel = weights.shape.is_chained() ? model_.kernels->evaluate_chained : model_.kernels->evaluate_gated;
    return kernel(weights, position, accumulator);
}

Probabilities Evaluator::chances_from(const Outputs& outputs, const Position& position, Role role) const {
    const auto& given = outputs.chances;
    const auto backgammon_share = [&](const Side& loser, float standard, float on_bar) {
        const bool is_in_zone = (loser.occupied & backgammon_zone(rules_)) != 0;
        if (position.is_race()) return is_in_zone ? standard : 0;
        if (!rules_.backgammon_on_bar_only || !model_.exact_endings) return standard;
        if (model_.network.weights(role).shape.learnt != Learnt::Chances) return on_bar;
        return is_in_zone ? standard : 0;  // a network that never learnt this rule cannot foresee a late hit
    };

    Probabilities chances{.win = given[0]};
    if (position.opponent.count[kOff] == 0) chances.win_gammon = chances.win * given[1];
    if (position.mover.count[kOff] == 0) chances.lose_gammon = (1 - chances.win) * given[3];
    chances.win_backgammon =
        chances.win_gammon * backgammon_share(position.opponent, given[2], given[Outputs::kWinOnBar]);
    chances.lose_backgammon =
        chances.lose_gammon * backgammon_share(position.mover, given[4], given[Outputs::kLoseOnBar]);
    return chances;
}

Probabilities Evaluator::evaluate(const Position& position, int turn, Role role) {
    return is_looked_up(position) ? look_up(position) : chances_from(run(position, turn, role), position, role);
}

/// In a large bear-off the chances are looked up, but a network may know the cube.
bool Evaluator::is_assessed_by_network(const Position& position, Role role) const {
    if (model_.network.weights(role).shape.learnt == Learnt::Chances) return !is_looked_up(position);
    return !position.is_over() && !is_exact_bearoff(position) && !is_solved(position);
}

Assessment Evaluator::assessment_from(const Outputs& outputs, const Position& position, Role role) {
    const Learnt learnt = model_.network.weights(role).shape.learnt;
    const Probabilities chances = is_bearoff(position) ? look_up(position) : chances_from(outputs, position, role);
    if (learnt == Learnt::Chances) return {chances, std::nullopt};
    return {chances, learnt_equities(outputs, chances, learnt == Learnt::ScaledCube)};
}

Assessment Evaluator::assess(const Position& position, int turn, Role role) {
    if (is_assessed_by_network(position, role)) return assessment_from(run(position, turn, role), position, role);
    if (position.is_over() || !is_exact_bearoff(position)) return {look_up(position), std::nullopt};
    const auto exact = exact_cubeful_equities(position);
    return {look_up(position), MoneyEquities{exact, exact[0]}};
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
            use(index, run(position, 0, Role::Judge));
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
        results[index] = chances_from(outputs, positions[index], Role::Judge);
    });
}

void Evaluator::assess_batch(std::span<const Position> positions, Assessment* results) {
    const auto wanted = [&](std::size_t index) {
        const bool is_known = !is_assessed_by_network(positions[index], Role::Judge);
        if (is_known) results[index] = assess(positions[index]);
        return !is_known;
    };
    run_batch(positions, wanted, [&](std::size_t index, const Outputs& outputs) {
        results[index] = assessment_from(outputs, positions[index], Role::Judge);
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
        breadth = {1000, Shortlist::kCapacity};
    }

    model_.kernels->score_plays(model_.network.pruner(), position, roll, plays_, pruner_accumulators_[turn & 1],
                                scores_.data());
    std::int32_t top = scores_[0];
    for (int index = 1; index < plays_.size; ++index) top = std::max(top, scores_[index]);
    const std::int64_t floor = top - static_cast<std::int64_t>(breadth.margin * kScoreUnit);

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
