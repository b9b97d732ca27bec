#include "eval/evaluator.h"

#include <algorithm>

#include "eval/bearoff.h"

namespace nardy {
namespace {

Probabilities from_conditionals(const Conditionals& given, const Position& position, Rules rules) {
    const bool race = position.is_race();
    const auto gammon_possible = [](const Side& loser) { return loser.count[kOff] == 0; };
    const auto backgammon_possible = [&](const Side& loser) {
        return !race || (loser.occupied & backgammon_zone(rules)) != 0;
    };

    Probabilities chances{.win = given[0]};
    if (gammon_possible(position.opponent)) chances.win_gammon = chances.win * given[1];
    if (backgammon_possible(position.opponent)) chances.win_backgammon = chances.win_gammon * given[2];
    if (gammon_possible(position.mover)) chances.lose_gammon = (1 - chances.win) * given[3];
    if (backgammon_possible(position.mover)) chances.lose_backgammon = chances.lose_gammon * given[4];
    return chances;
}

}  // namespace

Probabilities Evaluator::evaluate(const Position& position, int turn) {
    if (position.is_over()) return final_result(position, rules_);
    if (is_bearoff(position)) return bearoff_probabilities(position);
    return from_conditionals(kernels_.evaluate(weights_, position, accumulators_[turn & 1]), position, rules_);
}

void Evaluator::evaluate_batch(std::span<const Position> positions, Probabilities* results) {
    enum Kind : std::uint8_t { kLookedUp, kContact, kRace };
    std::array<std::array<const Position*, kBatch>, 3> sorted;
    std::array<std::size_t, 3> sizes{};
    for (const Position& position : positions) {
        const int kind = int{needs_network(position)} << int{position.is_race()};  // a Kind, without a branch
        sorted[kind][sizes[kind]++] = &position;
    }
    for (const Position* position : std::span(sorted[kLookedUp]).first(sizes[kLookedUp])) {
        results[position - positions.data()] = evaluate(*position);
    }
    for (const Kind kind : {kContact, kRace}) {
        std::array<Conditionals, kBatch> found;
        kernels_.evaluate_batch(weights_, stacks_, std::span(sorted[kind]).first(sizes[kind]), found.data());
        for (std::size_t index = 0; index < sizes[kind]; ++index) {
            const Position* position = sorted[kind][index];
            results[position - positions.data()] = from_conditionals(found[index], *position, rules_);
        }
    }
}

Shortlist Evaluator::shortlist(const Position& position, Roll roll, Breadth breadth, int turn) {
    generate_plays(position, roll, rules_, plays_);
    Shortlist list;
    if (plays_.size <= 1) {
        list.plays[list.size++] = plays_.size == 1 ? plays_[0] : Play{0};
        return list;
    }
    if (is_bearoff(position)) {
        if (plays_.size <= Shortlist::kCapacity) {
            for (const Play play : plays_) list.plays[list.size++] = play;
            return list;
        }
        breadth = {1000, Shortlist::kCapacity};
    }

    kernels_.score_plays(weights_.pruner, position, roll, plays_, pruner_accumulators_[turn & 1], scores_.data());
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
