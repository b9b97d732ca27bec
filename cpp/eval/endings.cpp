#include "eval/endings.h"

#include <memory>

#include "board/plays.h"

namespace nardy {

int RaceBoards::number_of(const Side& side) {
    if (side.occupied == 0) return 0;
    std::uint64_t hash = 0;  // made again, as a position from a batch has none
    for (int place = 1; place <= side.rearmost(); ++place) hash += kPlaceKeys[place] * side.count[place];
    if (const auto known = numbers_.find(hash); known != numbers_.end()) return known->second;

    Position alone{side, {}};
    alone.opponent.move(kOff, 1);  // behind every checker of a race, so that the game goes on
    const auto plays = std::make_unique_for_overwrite<PlayList>();  // too large for the stack of a recursion
    Successors successors{};
    for (const Roll roll : kRolls) {
        generate_plays(alone, roll, {}, *plays);
        const auto result_of = [&](Play play) { return after(alone, play).opponent; };
        if (side.checkers_left() > most_choosing_) {
            const auto slowness = [&](Play play) { return effective_pips(result_of(play)); };
            successors.results.push_back(number_of(result_of(std::ranges::min(*plays, {}, slowness))));
        } else {
            for (const Play play : *plays) successors.results.push_back(number_of(result_of(play)));
        }
        successors.ends[roll.index()] = static_cast<int>(successors.results.size());
    }
    successors.boards = successors.results;
    std::ranges::sort(successors.boards);
    successors.boards.erase(std::ranges::unique(successors.boards).begin(), successors.boards.end());
    successors_.push_back(std::move(successors));
    return numbers_[hash] = static_cast<int>(successors_.size());
}

}  // namespace nardy
