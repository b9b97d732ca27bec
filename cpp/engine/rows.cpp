#include "engine/rows.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"

namespace nardy {

void Rows::set(std::size_t row, const Board& board, std::optional<Roll> roll, const Conditions& conditions) {
    boards_.at(row) = board;
    groups_[row] = group_of(conditions);
    if (roll) set_roll(row, *roll);
}

void Rows::set_all(std::span<const Board> boards, const Conditions& conditions) {
    if (boards.size() != size()) throw Error("each row needs one board");
    std::ranges::copy(boards, boards_.begin());
    std::ranges::fill(groups_, group_of(conditions));
}

void Rows::set_roll(std::size_t row, Roll roll) {
    dice_.at(row) = {static_cast<std::uint8_t>(roll.high), static_cast<std::uint8_t>(roll.low)};
}

void Rows::refuse(std::size_t row, const Failure& failure) {
    groups_.at(row) = kUnread;
    failures_.emplace(row, failure);
}

int Rows::group_of(const Conditions& conditions) {
    const auto [known, is_new] = known_groups_.try_emplace(conditions, static_cast<int>(conditions_.size()));
    if (is_new) conditions_.push_back(conditions);
    return known->second;
}

std::vector<std::size_t> Rows::by_group() const {
    // This is a counting sort: `next` holds the place for each group's next row.
    std::vector<std::size_t> next(conditions_.size() + 1);
    for (const int group : groups_) {
        if (group != kUnread) ++next[group + 1];
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<std::size_t> order(next.back());
    for (std::size_t row = 0; row < size(); ++row) {
        if (is_read(row)) order[next[groups_[row]]++] = row;
    }
    return order;
}

}  // namespace nardy
