#include "eval/endings.h"

#include <memory>

#include "board/plays.h"

namespace nardy {

int RaceBoards::number_of(const Side& side) {
    if (side.occupied == 0) return 0;
    Position alone;  // built again, as a position from a batch has no hash
    for (int place = 1; place <= side.rearmost(); ++place) {
        for (int count = side.count[place]; count > 0; --count) alone.mover.move(kOff, place);
    }
    if (const auto known = numbers_.find(alone.mover.hash); known != numbers_.end()) return known->second;

    alone.opponent.move(kOff, 1);  // behind every checker of a race, so that the game goes on
    const auto plays = std::make_unique_for_overwrite<PlayList>();  // too large for the stack of a recursion
    Successors successors;
    for (const Roll roll : kRolls) {
        generate_plays(alone, roll, {}, *plays);
        for (const Play play : *plays) successors[roll.index()].push_back(number_of(after(alone, play).opponent));
    }
    successors_.push_back(std::move(successors));
    return numbers_[alone.mover.hash] = static_cast<int>(successors_.size());
}

}  // namespace nardy
