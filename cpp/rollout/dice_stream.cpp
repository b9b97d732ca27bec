#include "rollout/dice_stream.h"

#include <numeric>
#include <utility>

namespace nardy {

DiceStream::DiceStream(std::uint64_t seed, bool no_opening_double)
    : key_(random_word(seed, 0)), first_throws_(first_throws(no_opening_double)) {
    shuffle_block();
}

void DiceStream::shuffle_block() {
    Random random(random_word(key_, 2 * block_));
    const auto shuffle = [&](Order& order, int size) {
        for (int last = size - 1; last > 0; --last) std::swap(order[last], order[random.below(last + 1)]);
    };
    int size = 0;
    for (std::uint8_t number = 0; number < 36; ++number) {
        if (first_throws_ == 36 || !Roll::from_throw(number).is_double()) firsts_[size++] = number;
        seconds_[number] = offsets_[number] = number;
    }
    shuffle(firsts_, size);
    shuffle(seconds_, 36);
    shuffle(offsets_, 36);
}

TrialDice DiceStream::of_trial(std::uint64_t trial) {
    const std::uint64_t group = trial / first_throws_;
    const std::uint64_t member = trial % first_throws_;
    if (group / 36 != block_) {
        block_ = group / 36;
        shuffle_block();
    }
    return {random_word(key_, 2 * trial + 1), {firsts_[member], seconds_[(member + offsets_[group % 36]) % 36]}};
}

}  // namespace nardy
