#include "board/plays.h"

#include "base/error.h"
#include "board/generator.h"

namespace nardy {

Position checked_after(const Position& position, Play play) {
    Position result = position;
    for (; !play.empty(); play = play.rest()) {
        const auto [from, to] = play.first();
        if (from > kBar || to >= from || result.mover.count[from] == 0 ||
            (bit(to) & (open_points(result) | bit(kOff))) == 0) {
            throw Error("the play does not fit the position");
        }
        result.step(from, to);
    }
    return result.flipped();
}

void generate_plays(const Position& position, Roll roll, Rules rules, PlayList& list) {
    PlayWriter writer(list.plays.data());
    add_plays(writer, position, roll, rules);
    list.size = writer.size();
}

}  // namespace nardy
