#include "board/plays.h"

#include <algorithm>

#include "base/error.h"
#include "board/hit_and_hide.h"
#include "board/steps.h"

namespace nardy {
namespace {

constexpr Play kNoSteps{0};

Play* add_last_steps(Play* out, Play start, int index, Bitboard sources, int die) {
    for (; sources != 0; sources &= sources - 1) {
        const int from = lowest(sources);
        *out++ = start.with(index, from, destination(from, die));
    }
    return out;
}

/// Steps are taken from the rear forwards, which reaches each result exactly once.
class DoublesGenerator {
   public:
    DoublesGenerator(const Position& position, int die)
        : count_(position.mover.count), occupied_(position.mover.occupied), open_(open_points(position)), die_(die) {}

    Play* generate(Play* out) {
        Play* end = extend<0, 4>(out, kNoSteps, occupied_, ~Bitboard{0});
        if (end == out) end = extend<0, 3>(out, kNoSteps, occupied_, ~Bitboard{0});
        if (end == out) end = extend<0, 2>(out, kNoSteps, occupied_, ~Bitboard{0});
        if (end == out) end = extend<0, 1>(out, kNoSteps, occupied_, ~Bitboard{0});
        return end;
    }

   private:
    template <int Index, int Length>
    Play* extend(Play* out, Play start, Bitboard occupied, Bitboard allowed) {
        Bitboard sources = movable(occupied, open_, die_) & allowed;
        if constexpr (Index + 1 == Length) {
            return add_last_steps(out, start, Index, sources, die_);
        } else {
            for (; sources != 0; sources &= sources - 1) {
                const int from = lowest(sources);
                const int to = destination(from, die_);
                --count_[from];
                const Bitboard vacated = bit_if(count_[from] == 0, from);
                ++count_[to];
                out = extend<Index + 1, Length>(out, start.with(Index, from, to),
                                                ((occupied ^ vacated) | bit(to)) & ~bit(kOff), bit(from + 1) - 1);
                ++count_[from];
                --count_[to];
            }
            return out;
        }
    }

    Counts count_;
    Bitboard occupied_;
    Bitboard open_;
    int die_;
};

/// Adds the plays of `first` then `second` whose second step starts in `allowed(first step)`.
template <typename Allowed>
Play* add_pairs(Play* out, const Side& side, Bitboard open, Bitboard sources, int first, int second, Allowed allowed) {
    for (; sources != 0; sources &= sources - 1) {
        const int from = lowest(sources);
        const int to = destination(from, first);
        const Bitboard occupied = ((side.occupied ^ (bit(from) & ~side.closed)) | bit(to)) & ~bit(kOff);
        const Bitboard next = movable(occupied, open, second) & allowed(Step{from, to});
        out = add_last_steps(out, kNoSteps.with(0, from, to), 1, next, second);
    }
    return out;
}

/// With no bearing off, the only twins are one checker's two routes, so none is ever generated.
Play* add_pairs_on_board(Play* out, const Position& position, Bitboard open, Roll roll) {
    const Side& side = position.mover;
    const Bitboard by_high = movable(side.occupied, open, roll.high);
    const Bitboard by_low = movable(side.occupied, open, roll.low);
    const Bitboard quiet = open & ~mirrored(position.opponent.occupied);
    const Bitboard two_routes = (quiet << roll.high) & (quiet << roll.low);
    out = add_pairs(out, side, open, by_high, roll.high, roll.low,
                    [&](Step step) { return ~((two_routes & bit(step.from)) >> roll.high); });
    if (side.count[kBar] > 0) {
        return add_pairs(out, side, open, by_low, roll.low, roll.high, [](Step) { return kPoints; });
    }
    // The low die first gives something new only when it brings a checker to a point that had none.
    const Bitboard runners = by_low & ~(side.occupied << roll.low) & (open << (roll.high + roll.low));
    return add_pairs(out, side, open, runners, roll.low, roll.high, [](Step step) { return bit(step.to); });
}

/// Bearing off makes twins in many ways but few plays, so results are compared.
Play* add_pairs_bearing_off(Play* out, const Position& position, Bitboard open, Roll roll) {
    const Side& side = position.mover;
    const auto any = [](Step) { return kPoints; };
    Play* end = add_pairs(out, side, open, movable(side.occupied, open, roll.high), roll.high, roll.low, any);
    end = add_pairs(end, side, open, movable(side.occupied, open, roll.low), roll.low, roll.high, any);

    const Bitboard blots = mirrored(position.opponent.blots());
    std::array<std::uint64_t, 128> seen;  // two orders of two steps, from at most eight places each
    int kept = 0;
    for (const Play* play = out; play != end; ++play) {
        const Step a = play->first();
        const Step b = play->rest().first();
        const std::uint64_t change = kPlaceKeys[a.to] - kPlaceKeys[a.from] + kPlaceKeys[b.to] - kPlaceKeys[b.from] +
                                     (blots & (bit(a.to) | bit(b.to)));
        if (std::find(seen.begin(), seen.begin() + kept, change) != seen.begin() + kept) continue;
        seen[kept] = change;
        out[kept++] = *play;
    }
    // The last checker may leave with one die. That is a result of its own only if the other die would have hit.
    const int last = side.rearmost();
    if (side.checkers_left() == 1 && last <= roll.high && (blots & bit(destination(last, roll.low))) != 0) {
        out[kept++] = kNoSteps.with(0, last, kOff);
    }
    return out + kept;
}

Play* add_mixed_plays(Play* out, const Position& position, Roll roll) {
    const Side& side = position.mover;
    const Bitboard open = open_points(position);
    const Bitboard outside = side.occupied & ~kHome;
    const bool may_bear_off = (outside & (outside - 1)) == 0 && (outside & (side.closed | bit(kBar))) == 0;
    Play* end =
        may_bear_off ? add_pairs_bearing_off(out, position, open, roll) : add_pairs_on_board(out, position, open, roll);
    if (end == out) end = add_last_steps(out, kNoSteps, 0, movable(side.occupied, open, roll.high), roll.high);
    if (end == out) end = add_last_steps(out, kNoSteps, 0, movable(side.occupied, open, roll.low), roll.low);
    return end;
}

}  // namespace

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
    list.size = 0;
    if (position.is_over()) return;
    Play* const out = list.plays.data();
    const Play* end =
        roll.is_double() ? DoublesGenerator(position, roll.high).generate(out) : add_mixed_plays(out, position, roll);
    list.size = static_cast<int>(end - out);
    if (rules.hit_and_hide != HitAndHide::Allowed) ban_hit_and_hide(position, roll, rules.hit_and_hide, list);
}

}  // namespace nardy
