#include "board/written.h"

#include <cstdlib>
#include <limits>

namespace nardy {

void fitting_plays(const Position& position, Roll roll, Rules rules, const WrittenPlay& written, PlayList& fitting) {
    generate_plays(position, roll, rules, fitting);
    if (fitting.size == 0 && written.steps.empty()) {
        fitting.plays[fitting.size++] = Play{0};
        return;
    }
    const Bitboard blots = mirrored(position.opponent.blots());
    Counts wanted = position.mover.count;  // a count that wraps fits no play
    Bitboard landed = 0;
    for (const Step step : written.steps) {
        --wanted[step.from];
        ++wanted[step.to];
        landed |= bit(step.to) & blots;
    }
    int kept = 0;
    int least_misfit = std::numeric_limits<int>::max();
    for (const Play play : fitting) {
        const Position result = after(position, play);
        const Bitboard hits = blots & ~mirrored(result.mover.occupied);
        const int misfit = std::abs(std::popcount(hits) - std::popcount(landed | written.starred));
        if (result.opponent.count != wanted || (landed & ~hits) != 0 || misfit > least_misfit) continue;
        if (misfit < least_misfit) kept = 0;
        least_misfit = misfit;
        fitting.plays[kept++] = play;
    }
    fitting.size = kept;
}

}  // namespace nardy
