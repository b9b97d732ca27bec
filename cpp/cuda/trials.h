#pragma once

#include "cuda/nodes.h"

// One turn of many trials, in the order of the kernels. `trials` has the number of each node's trial.
namespace nardy::cuda {

/// What a trial waits for.
enum class Need : std::uint8_t { Roll, Scout, Judge, Nothing };

inline bool is_settled_at(const Node& node, const Table& table, int turn) {
    return is_settled(node.position, table.stakes, node.cube, turn, table.settings.stop_at_database);
}

inline bool is_last(const Node& node, const Table& table, int turn) {
    return turn == table.settings.most_turns || is_settled_at(node, table, turn);
}

inline bool may_double(const Node& node, const Table& table) {
    return node.may_double && table.stakes.may_double(node.cube);
}

/// What a trial scores by ending here.
inline Value last_value(const Node& node, const Table& table, const Verdict& verdict) {
    return {verdict.chances, may_double(node, table) ? verdict.equities.best() : verdict.equities.no_double};
}

/// A trial that ends in a small race that the databases do not settle is left in `unsolved`, for the CPU to score.
inline void begin_turn(Index index, const Node* nodes, const std::int64_t* trials, const Table* tables, int turn,
                       bool has_judge, Need* needs, Node* unsolved, bool* is_unsolved) {
    const Node& node = nodes[index];
    const Table& table = tables[node.table];
    if (!is_last(node, table, turn)) {
        needs[index] = !may_double(node, table) ? Need::Roll : has_judge ? Need::Scout : Need::Judge;
        return;
    }
    const bool is_short_bearoff = is_exact_bearoff(node.position) && !node.position.is_over();
    const bool is_known = is_short_bearoff && is_in_the_databases(node.position, table.stakes, node.cube);
    const bool is_solvable = is_small_ending(node.position) || (is_short_bearoff && is_settled_at(node, table, turn));
    needs[index] = Need::Judge;
    if (!is_known && is_solvable) {
        needs[index] = Need::Nothing;
        unsolved[trials[index]] = node;
        is_unsolved[trials[index]] = true;
    }
}

inline void screen_cube(Index index, const Node* nodes, const std::int64_t* rows, const Table* tables,
                        const Verdict* verdicts, Need* needs) {
    const Index row = rows[index];
    const bool is_near = is_near_a_double(verdicts[row].equities, tables[nodes[row].table].stakes, nodes[row].cube);
    needs[row] = is_near ? Need::Judge : Need::Roll;
}

inline void end_or_double(Index index, Node* nodes, const std::int64_t* rows, const std::int64_t* trials,
                          const Table* tables, int turn, const Verdict* verdicts, Need* needs, Total* totals) {
    const Index row = rows[index];
    Node& node = nodes[row];
    const Table& table = tables[node.table];
    const Verdict& verdict = verdicts[row];
    needs[row] = Need::Nothing;
    if (is_last(node, table, turn)) {
        totals[trials[row]].add(last_value(node, table, verdict), node.cube.player, 1);
        totals[trials[row]].was_cut = is_settled_at(node, table, turn) ? 0 : 1;
    } else if (const auto taken = after_action(verdict.equities, table.stakes, node.cube)) {
        node.cube = *taken;
        needs[row] = Need::Roll;
    } else {
        totals[trials[row]].add({verdict.chances, verdict.equities.double_pass}, node.cube.player, 1);
    }
}

inline void roll_dice(Index index, const std::int64_t* trials, const TrialDice* dice, int turn, std::uint8_t* rolls) {
    rolls[index] = static_cast<std::uint8_t>(dice[trials[index]].roll(turn).index());
}

/// `picks` has the best child of each node for the first of kRolls, then for the second, and so on.
inline void subtract_luck(Index index, const Node* nodes, Index size, const std::int64_t* trials, const Table* tables,
                          int turn, const std::uint8_t* rolls, const std::int64_t* picks, const Verdict* verdicts,
                          Total* totals) {
    const Node& node = nodes[index];
    Total total = totals[trials[index]];
    total.subtract_luck(kRolls[rolls[index]], turn == 0 && tables[node.table].settings.no_opening_double,
                        node.cube.player,
                        [&](Roll roll) { return verdicts[picks[roll.index() * size + index]].of_the_play(); });
    totals[trials[index]] = total;
}

}  // namespace nardy::cuda
