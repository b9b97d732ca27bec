#include "training/self_play.h"

#include <algorithm>

#include "eval/bearoff.h"
#include "training/starts.h"

namespace nardy {
namespace {

constexpr Breadth kLabelBreadth{3.5F, 6};

struct ValuedPlay {
    Play play;
    Position result;
    Probabilities value;  ///< for the player on roll in `result`
    int pruner_rank;
};

/// A position of the game, and its sibling, on their way to becoming a sample.
struct Visit {
    std::array<Position, 2> positions;
    std::array<Probabilities, 2> lookahead;
    Probabilities value;
    bool continued_with_best;
};

class SelfPlayer {
   public:
    SelfPlayer(const Model& model, const SelfPlaySettings& settings, std::uint64_t seed, Samples& samples)
        : evaluator_(model, {}), settings_(settings), random_(seed), samples_(samples) {}

    void play_game() {
        visits_.clear();
        auto [position, most_turns] = training_start(random_);
        Position sibling = position;
        for (turn_ = 0; turn_ < most_turns && needs_network(position); ++turn_) {
            const Roll roll = Roll::from_throw(random_.below(36));
            rank_plays(position, roll);
            if (valued_.size() > 1) record_ranking(position, roll);

            std::size_t chosen = 0;
            std::size_t other =
                draw_rival_rank(static_cast<int>(valued_.size()), random_, [&](int rank) { return loss(rank); });
            if (random_.uniform() < kExploration) {
                chosen = random_.below(4) == 0 ? random_.below(static_cast<int>(valued_.size())) : other;
                other = 0;
            }
            visit(position, sibling, chosen == 0);
            position = valued_[chosen].result;
            sibling = valued_[other].result;
        }
        record_values();
    }

   private:
    void rank_plays(const Position& position, Roll roll) {
        valued_.clear();
        const auto add = [&](Play play) {
            const Position result = after(position, play);
            valued_.push_back({play, result, evaluator_.evaluate(result, turn_ + 1), static_cast<int>(valued_.size())});
        };
        const Shortlist likely = evaluator_.shortlist(position, roll, kEveryLikelyPlay, turn_);
        for (const Play play : likely) add(play);
        if (likely.size == Shortlist::kCapacity) {  // the pruner must also learn of good plays that it ranks low
            PlayList plays;
            generate_plays(position, roll, {}, plays);
            for (const Play play : plays) {
                if (std::ranges::find(likely, play.packed, &Play::packed) == likely.end()) add(play);
            }
        }
        std::ranges::sort(
            valued_, {}, [](const ValuedPlay& valued) { return std::pair(valued.value.equity(), valued.pruner_rank); });
    }

    [[nodiscard]] float loss(std::size_t rank) const {
        return valued_[rank].value.equity() - valued_[0].value.equity();
    }

    void record_ranking(const Position& position, Roll roll) {
        RankingSample sample{position, pruner_context(position, roll)};
        for (std::size_t rank = 0; rank < valued_.size(); ++rank) {
            sample.add(valued_[rank].play, loss(rank), valued_[rank].pruner_rank);
        }
        samples_.rankings.push_back(sample);
    }

    Probabilities mean_over_rolls(const Position& position) {
        Probabilities sum;
        for (const Roll roll : kRolls) {
            Probabilities best{2};
            for (const Play play : evaluator_.shortlist(position, roll, kLabelBreadth, turn_)) {
                const Probabilities value = evaluator_.evaluate(after(position, play), turn_ + 1);
                if (best.win > 1 || value.equity() < best.equity()) best = value;
            }
            sum.add(best.flipped(), static_cast<float>(roll.ways()));
        }
        return sum.divided_by(36);
    }

    void visit(const Position& position, const Position& sibling, bool continued_with_best) {
        const Probabilities ahead = settings_.all_rolls ? mean_over_rolls(position) : valued_[0].value.flipped();
        Visit visit{{position, position}, {ahead, ahead}, evaluator_.evaluate(position, turn_), continued_with_best};
        if (settings_.all_rolls && sibling.key() != position.key() && needs_network(sibling)) {
            visit.positions[1] = sibling;
            visit.lookahead[1] = mean_over_rolls(sibling);
        }
        visits_.push_back(visit);
    }

    /// Each target is the look-ahead plus a share of the error found in the next position. Siblings get the same
    /// share, so that their difference stays that of the look-ahead.
    void record_values() {
        Probabilities error;  // of the next position, seen by the player on roll in this one
        for (std::size_t index = visits_.size(); index-- > 0;) {
            const Visit& visit = visits_[index];
            ValueSample sample;
            for (int each = 0; each < 2; ++each) {
                Probabilities target = visit.lookahead[each];
                if (visit.continued_with_best) target.add(error, settings_.trace_decay);
                sample[each] = {visit.positions[each], {target.repaired()}};
            }
            error = sample[0].label.chances.flipped();
            error.add(visit.value.flipped(), -1);
            samples_.values.push_back(sample);
        }
    }

    Evaluator evaluator_;
    SelfPlaySettings settings_;
    Random random_;
    Samples& samples_;
    int turn_ = 0;
    std::vector<ValuedPlay> valued_;
    std::vector<Visit> visits_;
};

}  // namespace

Samples self_play(const Model& model, const SelfPlaySettings& settings, std::uint64_t seed, std::size_t count) {
    Samples samples;
    SelfPlayer player(model, settings, seed, samples);
    while (samples.values.size() < count) player.play_game();
    return samples;
}

}  // namespace nardy
