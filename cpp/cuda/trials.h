#pragma once

#include "cuda/nodes.h"

// One turn of many trials, in the order of the kernels. `trials` has the number of each node's trial.
namespace nardy::cuda {

/// What a trial waits for.
enum class Need : std::uint8_t { Roll, Scout, Judge, Nothing };

inline bool is_settled_at(const Node& node, const Rulebook& rulebook, int turn) {
    return settled_at(node.position, rulebook, node.cube, turn) != Settled::No;
}

inline bool is_last(const Node& node, const Rulebook& rulebook, int turn) {
    return turn == rulebook.settings.most_turns() || is_settled_at(node, rulebook, turn);
}

inline bool may_double(const Node& node, const Rulebook& rulebook) {
    return node.may_double && rulebook.stakes.may_double(node.cube);
}

/// What a trial scores by ending here.
inline Value last_value(const Node& node, const Rulebook& rulebook, const Verdict& verdict) {
    return {verdict.chances, may_double(node, rulebook) ? verdict.equities.best() : verdict.equities.no_double};
}

/// A trial that ends in a small race that the databases do not settle is left in `unsolved`, for the CPU to score.
inline void begin_turn(Index index, const Node* nodes, const std::int64_t* trials, const Rulebook* rulebooks, int turn,
                       bool has_judge, Need* needs, Node* unsolved, bool* is_unsolved) {
    const Node& node = nodes[index];
    const Rulebook& rulebook = rulebooks[node.rulebook];
    if (!is_last(node, rulebook, turn)) {
        needs[index] = !may_double(node, rulebook) ? Need::Roll : has_judge ? Need::Scout : Need::Judge;
        return;
    }
    const Position& position = node.position;
    const bool is_exact =
        is_small_ending(position) || settled_at(position, rulebook, node.cube, turn) == Settled::Exactly;
    const bool is_looked_up = position.is_over() || is_in_the_database(position, rulebook.stakes, node.cube, 1);
    needs[index] = Need::Judge;
    if (is_exact && !is_looked_up) {
        needs[index] = Need::Nothing;
        unsolved[trials[index]] = node;
        is_unsolved[trials[index]] = true;
    }
}

inline void screen_cube(Index index, const Node* nodes, const std::int64_t* rows, const Rulebook* rulebooks,
                        const Verdict* verdicts, Need* needs) {
    const Index row = rows[index];
    const bool is_near =
        is_near_a_double(verdicts[row].equities, rulebooks[nodes[row].rulebook].stakes, nodes[row].cube);
    needs[row] = is_near ? Need::Judge : Need::Roll;
}

inline void end_or_double(Index index, Node* nodes, const std::int64_t* rows, const std::int64_t* trials,
                          const Rulebook* rulebooks, int turn, const Verdict* verdicts, Need* needs, Total* totals) {
    const Index row = rows[index];
    Node& node = nodes[row];
    const Rulebook& rulebook = rulebooks[node.rulebook];
    const Verdict& verdict = verdicts[row];
    needs[row] = Need::Nothing;
    if (is_last(node, rulebook, turn)) {
        totals[trials[row]].add(last_value(node, rulebook, verdict), node.cube.player);
        totals[trials[row]].was_cut = is_settled_at(node, rulebook, turn) ? 0 : 1;
        return;
    }
    const CubeAction action = CubeAction::of(node.position, verdict.equities, rulebook.stakes, node.cube);
    if (action.gains_by_doubling() && action.answer == Answer::Pass) {
        totals[trials[row]].add({verdict.chances, verdict.equities.double_pass}, node.cube.player);
        return;
    }
    if (action.gains_by_doubling()) node.cube = accepted(node.cube, action.answer);
    needs[row] = Need::Roll;
}

inline void roll_dice(Index index, const std::int64_t* trials, const TrialDice* dice, int turn, std::uint8_t* rolls) {
    rolls[index] = static_cast<std::uint8_t>(dice[trials[index]].roll(turn).index());
}

/// `picks` has the best child of each node for the first of kRolls, then for the second, and so on.
inline void subtract_luck(Index index, const Node* nodes, Index size, const std::int64_t* trials,
                          const Rulebook* rulebooks, int turn, const std::uint8_t* rolls, const std::int64_t* picks,
                          const Verdict* verdicts, Total* totals) {
    const Node& node = nodes[index];
    Total total = totals[trials[index]];
    total.subtract_luck(kRolls[rolls[index]], turn == 0 && rulebooks[node.rulebook].no_opening_double, node.cube.player,
                        [&](Roll roll) { return verdicts[picks[roll.index() * size + index]].of_the_play(); });
    totals[trials[index]] = total;
}

}  // namespace nardy::cuda
