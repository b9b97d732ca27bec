// `nardy_fuzz ROUNDS [SEED]` throws half-sensible arguments at the C interface. Every call must succeed with sound
// numbers, or be refused with a cause. Run it under the sanitizers.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include "capi/nardy.h"
#include "training/starts.h"

namespace {

class Fuzzer {
   public:
    explicit Fuzzer(std::uint64_t seed) : random_(seed) {
        expect(nardy_engine_create(2, &engine_, &error_) == NARDY_OK);
    }
    Fuzzer(const Fuzzer&) = delete;
    Fuzzer& operator=(const Fuzzer&) = delete;
    ~Fuzzer() { nardy_engine_destroy(engine_); }

    void round() {
        const nardy_situation situation = random_situation();
        const int die1 = number(1, 6);
        const int die2 = number(1, 6);
        const int plies = shallow();
        const auto capacity = static_cast<std::size_t>(random_.below(30));
        std::size_t count = 0;

        std::vector<nardy_play> plays(capacity);
        if (accepted(nardy_legal_plays(maybe(&situation), die1, die2, maybe(plays.data()), capacity, maybe(&count),
                                       &error_))) {
            expect(count <= NARDY_MOST_PLAYS);
        }
        std::vector<nardy_ranked_play> ranked(capacity);
        if (accepted(nardy_hint(maybe(engine_), &situation, die1, die2, plies, maybe(ranked.data()), capacity, &count,
                                &error_))) {
            for (std::size_t index = 0; index < std::min(count, capacity); ++index)
                expect_sound(ranked[index].evaluation);
        }
        nardy_evaluation evaluation{};
        if (accepted(nardy_evaluate(engine_, &situation, plies, maybe(&evaluation), &error_))) expect_sound(evaluation);
        nardy_cube_equities cube{};
        if (accepted(nardy_cube(engine_, maybe(&situation), plies, maybe(&cube), &error_))) {
            expect_sound({cube.probabilities, cube.no_double + cube.double_take + cube.double_pass});
        }
        plays.resize(std::min({capacity, count, std::size_t{2}}));
        for (nardy_play& play : plays) write_and_read(situation, die1, die2, play);
        if (random_.below(8) == 0) roll_out(situation, plays);
        read_spoilt_id(situation);
        write_id(situation);
        drag(situation, die1, die2);
        nardy_probabilities chances{};
        if (accepted(nardy_evaluate_batch(engine_, maybe(&situation.position), 1, maybe(&chances), &error_)))
            expect_sound({chances, 0});
    }

    [[nodiscard]] int accepted_calls() const { return accepted_; }

   private:
    void expect(bool holds) const {
        if (holds) return;
        std::cerr << "failed after " << accepted_ << " accepted calls; the last message was '" << error_.message
                  << "'\n";
        std::abort();
    }

    void expect_sound(const nardy_evaluation& found) const {
        const nardy_probabilities& p = found.probabilities;
        constexpr double kSlack = 1e-5;
        expect(std::isfinite(found.equity) && p.win >= 0 && p.win <= 1 && p.win_backgammon >= 0 &&
               p.lose_backgammon >= 0);
        expect(p.win_gammon <= p.win + kSlack && p.lose_gammon <= 1 - p.win + kSlack);
    }

    bool accepted(nardy_status status) {
        expect(status == NARDY_OK || (status == NARDY_BAD_INPUT && error_.message[0] != '\0'));
        accepted_ += status == NARDY_OK ? 1 : 0;
        return status == NARDY_OK;
    }

    /// Mostly from `least` to `most`, but now and then just outside, or anything at all.
    std::int32_t number(int least, int most) {
        if (random_.below(40) != 0) return least + random_.below(most - least + 1);
        return std::array{least - 1, most + 1, INT32_MIN, INT32_MAX,
                          static_cast<std::int32_t>(random_.word())}[random_.below(5)];
    }

    int shallow() {
        return random_.below(30) == 0 ? std::array{-1, 2, 5, INT32_MAX}[random_.below(4)] : random_.below(2);
    }

    template <typename Type>
    Type* maybe(Type* pointer) {
        return random_.below(100) == 0 ? nullptr : pointer;
    }

    nardy_situation random_situation() {
        const nardy::Position position = nardy::training_start(random_).position;
        nardy_situation s = nardy_default_situation();
        for (int index = 0; index < nardy::kBar; ++index) {
            s.position.mover[index] = position.mover.count[index + 1];
            s.position.opponent[index] = position.opponent.count[index + 1];
        }
        for (std::uint8_t* side : {s.position.mover, s.position.opponent}) {
            if (random_.below(6) == 0) std::fill(side + random_.below(7), side + nardy::kBar, 0);
            if (random_.below(20) == 0) side[random_.below(nardy::kBar)] = static_cast<std::uint8_t>(number(0, 3));
        }
        const int length = random_.below(2) * (1 + random_.below(random_.below(9) == 0 ? 300 : 9));
        s.match_length = number(length, length);
        s.mover_score = number(0, std::max(length - 1, 0));
        s.opponent_score = number(0, std::max(length - 1, 0));
        s.cube_value = number(1, 2) * (random_.below(40) == 0 ? 0 : 1);
        if (s.cube_value == 2) s.cube_value <<= random_.below(15) / 4 * 4;
        s.cube_owner = number(0, 2);
        s.crawford = random_.below(12) == 0 ? 1 : 0;
        s.rules = {number(0, 2), number(0, 1), 1 << random_.below(17), number(0, 1), number(0, 1), number(0, 1)};
        return s;
    }

    std::string spoilt(std::string text, std::string_view likely) {
        for (int edits = random_.below(4); edits > 0; --edits) {
            const int letter = random_.below(2) == 0
                                   ? random_.below(256)
                                   : static_cast<unsigned char>(likely[random_.below(static_cast<int>(likely.size()))]);
            text.replace(random_.below(static_cast<int>(text.size()) + 1), random_.below(2), random_.below(3),
                         static_cast<char>(letter));
        }
        return text;
    }

    void write_id(nardy_situation situation) {
        std::vector<char> id(random_.below(20) == 0 ? 1 + random_.below(60) : NARDY_TEXT_SIZE);
        if (accepted(nardy_write_id(&situation, number(0, 6), number(1, 6), number(0, 2), maybe(id.data()), id.size(),
                                    &error_))) {
            accepted(nardy_read_id(id.data(), &situation, nullptr, &error_));
        }
    }

    /// It may leave the play spoilt.
    void write_and_read(const nardy_situation& situation, int die1, int die2, nardy_play& play) {
        play.step_count = number(play.step_count, play.step_count);
        play.from[0] = static_cast<std::uint8_t>(number(play.from[0], play.from[0]));
        play.to[1] = static_cast<std::uint8_t>(number(play.to[1], play.to[1]));
        std::array<char, NARDY_TEXT_SIZE> text{};
        if (!accepted(nardy_write_play(&situation, maybe(&play), text.data(), text.size(), &error_))) return;
        nardy_play read{};
        accepted(
            nardy_read_play(&situation, die1, die2, spoilt(text.data(), "/*()x2 o").c_str(), maybe(&read), &error_));
    }

    void drag(const nardy_situation& situation, int die1, int die2) {
        std::vector<nardy_step> made;
        std::array<nardy_step, NARDY_MOST_STEPS> next{};
        nardy_position so_far{};
        std::size_t count = 0;
        while (accepted(nardy_next_steps(&situation, die1, die2, maybe(made.data()), made.size(), maybe(&so_far),
                                         next.data(), next.size(), &count, &error_)) &&
               count > 0) {
            expect(count <= next.size() && made.size() < 4);
            const auto [from, to, die] = next[random_.below(static_cast<int>(count))];
            made.push_back({number(from, from), number(to, to), number(die, die)});
        }
    }

    /// Whatever is read must be a situation that the other functions take.
    void read_spoilt_id(nardy_situation situation) {
        const std::string id = spoilt(std::array{"XGID=-b----E-C---eE---c-e----B-:1:-1:1:52:4:2:0:9:10",
                                                 "4HPwATDgc/ABMA", "4HPwATDgc/ABMA:QYkqASAAIAAA"}[random_.below(3)],
                                      ":-/9Pa");
        std::array<std::int32_t, 2> dice{};
        if (accepted(nardy_read_id(maybe(id.c_str()), maybe(&situation), maybe(dice.data()), &error_))) {
            std::size_t count = 0;
            expect(nardy_legal_plays(&situation, std::max(dice[0], 1), std::max(dice[1], 1), nullptr, 0, &count,
                                     &error_) == NARDY_OK);
        }
    }

    void roll_out(const nardy_situation& situation, const std::vector<nardy_play>& plays) {
        const auto trials =
            static_cast<std::uint64_t>(random_.below(50) == 0 ? -random_.below(2) : 1 + random_.below(3));
        const nardy_rollout_options options{
            trials, random_.word(), 0, -random_.below(30) / 29, number(0, 9), number(0, 1), number(0, 1), number(0, 1)};
        nardy_rollout_result result{};
        if (accepted(nardy_rollout(engine_, &situation, maybe(&options), nullptr, nullptr, maybe(&result), &error_))) {
            expect(result.trials == trials && std::isfinite(result.evaluation.equity));
        }
        std::vector<nardy_play_rollout> rows(plays.size());
        if (accepted(nardy_rollout_plays(engine_, &situation, maybe(plays.data()), plays.size(), &options, nullptr,
                                         nullptr, maybe(rows.data()), &error_))) {
            expect(rows.back().result.trials == trials && rows.back().difference < 1e-6);
        }
        nardy_cube_rollout cube{};
        const char* action = nullptr;
        if (accepted(
                nardy_rollout_cube(engine_, &situation, maybe(&options), nullptr, nullptr, maybe(&cube), &error_))) {
            expect(nardy_cube_action(&situation, cube.no_double.evaluation.equity, cube.double_take.evaluation.equity,
                                     &action, &error_) == NARDY_OK);
        }
    }

    nardy::Random random_;
    nardy_engine* engine_ = nullptr;
    nardy_error error_{};
    int accepted_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
    const int rounds = argc > 1 ? std::stoi(argv[1]) : 1000;
    Fuzzer fuzzer(argc > 2 ? std::stoull(argv[2]) : 1);
    for (int round = 0; round < rounds; ++round) fuzzer.round();
    std::cout << rounds << " rounds, " << fuzzer.accepted_calls() << " calls accepted\n";
    return fuzzer.accepted_calls() > rounds ? 0 : 1;
}
