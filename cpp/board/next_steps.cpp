#include "board/next_steps.h"

#include <algorithm>
#include <numeric>
#include <string>

#include "base/error.h"
#include "board/midplay.h"

namespace nardy {
namespace {

using DiceLeft = std::vector<int>;

DiceLeft without(DiceLeft dice, int die) {
    dice.erase(std::ranges::find(dice, die));
    return dice;
}

/// Calls `visit(from, die)` for each step that the dice allow, whatever follows, until that returns true.
template <typename Visit>
void for_steps(const Midplay& now, const DiceLeft& dice, Visit visit) {
    for (std::size_t index = 0; index < dice.size(); ++index) {
        if (index > 0 && dice[index] == dice[0]) return;
        for (Bitboard sources = now.sources(dice[index]); sources != 0; sources &= sources - 1) {
            if (visit(lowest(sources), dice[index])) return;
        }
    }
}

/// The fewest pips of the dice that must go unplayed. Leaving the fewest is both "as much of the roll as possible" and
/// "the larger die".
int least_unplayed(const Midplay& now, const DiceLeft& dice) {
    int least = now.position.is_over() ? 0 : std::accumulate(dice.begin(), dice.end(), 0);
    for_steps(now, dice, [&](int from, int die) {
        least = std::min(least, least_unplayed(now.after(from, die), without(dice, die)));
        return least == 0;
    });
    return least;
}

std::vector<DieStep> steps_from(const Midplay& now, const DiceLeft& dice) {
    std::vector<DieStep> steps;
    if (now.position.is_over()) return steps;
    const int least = least_unplayed(now, dice);
    for_steps(now, dice, [&](int from, int die) {
        if (least_unplayed(now.after(from, die), without(dice, die)) == least) {
            steps.push_back({from, destination(from, die), die});
        }
        return false;
    });
    std::ranges::sort(steps, std::greater{}, [](DieStep step) { return std::pair(step.from, step.die); });
    return steps;
}

}  // namespace

PlaySoFar play_so_far(const Position& position, Roll roll, Rules rules, std::span<const DieStep> made) {
    Midplay now{position, watched_blots(position, rules.hit_and_hide)};
    DiceLeft dice = roll.is_double() ? DiceLeft(4, roll.high) : DiceLeft{roll.high, roll.low};
    PlaySoFar so_far{position, {}, steps_from(now, dice)};
    for (const DieStep given : made) {
        // Where either die bears a checker off, the other then allows the same steps.
        const auto found = std::ranges::find_if(so_far.next, [&](DieStep step) {
            return step.from == given.from && step.to == given.to && (given.die == 0 || given.die == step.die);
        });
        if (found == so_far.next.end()) {
            throw Error("step " + std::to_string(so_far.made.size() + 1) + ", " + std::to_string(given.from) + "/" +
                            std::to_string(given.to) + ", cannot become a legal play of " + std::to_string(roll.high) +
                            std::to_string(roll.low),
                        "illegal_play");
        }
        so_far.made.push_back(*found);
        now = now.after(found->from, found->die);
        dice = without(dice, found->die);
        so_far.next = steps_from(now, dice);
    }
    so_far.position = now.position;
    return so_far;
}

}  // namespace nardy
