#pragma once

#include "base/random.h"
#include "board/position.h"

namespace nardy {

struct TrainingStart {
    Position position;
    int most_turns;
};

/// Where a training game begins: mostly the start, otherwise a kind of position that greedy play rarely reaches.
TrainingStart training_start(Random& random);

}  // namespace nardy
