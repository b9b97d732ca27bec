#include "capi/nardy.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <limits>
#include <new>
#include <string>
#include <thread>

#include "base/error.h"
#include "capi/situation.h"
#include "diagram/ids.h"
#include "rollout/rollout.h"
#include "search/ranking.h"

struct nardy_engine {
    nardy::Model model;
    int threads;
};

namespace nardy::capi {
namespace {

static_assert(NARDY_MOST_PLAYS == kMostPlays);

template <typename Action>
nardy_status guarded(nardy_error* error, Action action) noexcept {
    const auto report = [&](nardy_status status, const char* message) {
        if (error != nullptr) std::snprintf(error->message, sizeof error->message, "%s", message);
        return status;
    };
    try {
        action();
        return report(NARDY_OK, "");
    } catch (const Error& cause) {
        return report(NARDY_BAD_INPUT, cause.what());
    } catch (const Stopped& cause) {
        return report(NARDY_CANCELLED, cause.what());
    } catch (const std::bad_alloc&) {
        return report(NARDY_OUT_OF_MEMORY, "out of memory");
    } catch (const std::exception& cause) {
        return report(NARDY_INTERNAL_ERROR, cause.what());
    } catch (...) {
        return report(NARDY_INTERNAL_ERROR, "an unknown exception was thrown");
    }
}

template <typename Type>
Type& required(Type* pointer, const char* name) {
    if (pointer == nullptr) throw Error(std::string(name) + " is NULL");
    return *pointer;
}

template <typename Load>
nardy_status create_engine(int threads, nardy_engine** engine, nardy_error* error, Load load) {
    return guarded(error, [&] {
        required(engine, "engine") = nullptr;
        if (threads < 0 || threads > kMostThreads) throw Error("threads must be 0 to 1024");
        const int cores = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, kMostThreads);
        *engine =
            std::make_unique<nardy_engine>(nardy_engine{{load(), &choose_kernels()}, threads == 0 ? cores : threads})
                .release();
    });
}

/// A situation in the core's terms.
struct Question {
    Position position;
    Rules rules;
    Stakes stakes;

    explicit Question(const nardy_situation* situation, bool cubeful = true)
        : position(position_of(required(situation, "situation"))),
          rules(rules_of(situation->rules).checkers),
          stakes(stakes_of(*situation, cubeful)) {}

    [[nodiscard]] CubeVerdict verdict(const nardy_engine* engine, int plies) const {
        return search(required(engine, "engine").model, rules, stakes, plies,
                      [&](Searcher& searcher) { return searcher.verdict(position, stakes.start(), plies); });
    }
};

nardy_position to_c(const Position& position) {
    nardy_position out{};
    std::copy_n(position.mover.count.begin() + 1, kBar, out.mover);
    std::copy_n(position.opponent.count.begin() + 1, kBar, out.opponent);
    return out;
}

nardy_probabilities to_c(const Probabilities& p) {
    return {p.win, p.win_gammon, p.win_backgammon, p.lose_gammon, p.lose_backgammon};
}

nardy_play to_c(const Position& position, Play play) {
    nardy_play out{};
    out.result = to_c(after(position, play));
    for (; !play.empty(); play = play.rest(), ++out.step_count) {
        out.from[out.step_count] = static_cast<std::uint8_t>(play.first().from);
        out.to[out.step_count] = static_cast<std::uint8_t>(play.first().to);
    }
    return out;
}

nardy_rollout_result to_c(const RolloutSums& sums) {
    const auto [equity, win, gammon, backgammon, lose_gammon, lose_backgammon] = sums.estimates(0, 36);
    return {sums.quantity(0, 0).count(),
            {{win.mean, gammon.mean, backgammon.mean, lose_gammon.mean, lose_backgammon.mean}, equity.mean},
            equity.standard_error};
}

template <typename Items, typename Out, typename Convert>
void write_list(const Items& items, Out* out, std::size_t capacity, std::size_t* count, Convert convert) {
    required(count, "count") = static_cast<std::size_t>(items.end() - items.begin());
    if (capacity == 0) return;
    std::transform(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(std::min(capacity, *count)),
                   &required(out, "plays"), convert);
}

/// Runs in ranges of a tenth of a second or so, keeping `result` up to date.
void roll_out(const nardy_engine& engine, const Question& question, const nardy_rollout_options& options,
              const std::function<void()>& watch, nardy_rollout_result& result) {
    if (options.trials < 1 || options.trials > kMostTrials) throw Error("trials must be 1 to 1,000,000,000");
    const RolloutSettings settings{options.seed,
                                   options.plies,
                                   options.cube_plies,
                                   options.truncate == 0 ? kLongestTrial : options.truncate,
                                   options.variance_reduction != 0,
                                   options.stop_at_database != 0};
    Rollout rollout(engine.model, question.rules, question.stakes, {{question.position, question.stakes.start()}},
                    settings, engine.threads);
    RolloutSums sums(1);
    result = to_c(sums);
    for (std::uint64_t range = std::uint64_t{4} * engine.threads; result.trials < options.trials;) {
        watch();
        const auto began = std::chrono::steady_clock::now();
        sums.merge(rollout.run(result.trials, std::min(range, options.trials - result.trials), std::array{0}, watch));
        result = to_c(sums);
        if (std::chrono::steady_clock::now() - began < std::chrono::milliseconds(70)) range *= 2;
    }
}

}  // namespace
}  // namespace nardy::capi

using namespace nardy;
using namespace nardy::capi;

const char* nardy_version() { return NARDY_RELEASE; }

nardy_situation nardy_default_situation() {
    nardy_situation situation{};
    situation.position = to_c(Position::start());
    situation.cube_value = 1;
    situation.rules.max_cube = 1024;
    situation.rules.crawford = 1;
    return situation;
}

nardy_rollout_options nardy_default_rollout_options() { return {1296, 0, 0, 0, 0, 1, 1, 1}; }

nardy_status nardy_engine_create(int32_t threads, nardy_engine** engine, nardy_error* error) {
    return create_engine(threads, engine, error, [] { return Network::named(); });
}

nardy_status nardy_engine_create_named(int32_t threads, const char* network, nardy_engine** engine,
                                       nardy_error* error) {
    return create_engine(threads, engine, error, [&] { return Network::named(&required(network, "network")); });
}

nardy_status nardy_engine_create_from_bytes(int32_t threads, const void* network, size_t size, nardy_engine** engine,
                                            nardy_error* error) {
    return create_engine(threads, engine, error, [&] {
        return Network(std::span(&required(static_cast<const std::byte*>(network), "network"), size));
    });
}

void nardy_engine_destroy(nardy_engine* engine) { delete engine; }

nardy_status nardy_read_id(const char* id, nardy_situation* situation, int32_t dice[2], nardy_error* error) {
    return guarded(error, [&] {
        const Diagram diagram = read_id(&required(id, "id"));
        nardy_situation& found = required(situation, "situation");
        found = situation_of(diagram, found.rules);
        if (dice != nullptr) std::ranges::copy(diagram.dice, dice);
    });
}

nardy_status nardy_legal_plays(const nardy_situation* situation, int32_t die1, int32_t die2, nardy_play* plays,
                               size_t capacity, size_t* count, nardy_error* error) {
    return guarded(error, [&] {
        const Position position = position_of(required(situation, "situation"));
        PlayList list;
        generate_plays(position, Roll::checked(die1, die2), rules_of(situation->rules).checkers, list);
        write_list(list, plays, capacity, count, [&](Play play) { return to_c(position, play); });
    });
}

nardy_status nardy_evaluate(const nardy_engine* engine, const nardy_situation* situation, int32_t plies,
                            nardy_evaluation* evaluation, nardy_error* error) {
    return guarded(error, [&] {
        const CubeVerdict verdict = Question(situation).verdict(engine, plies);
        required(evaluation, "evaluation") = {to_c(verdict.chances), verdict.equities.best()};
    });
}

nardy_status nardy_hint(const nardy_engine* engine, const nardy_situation* situation, int32_t die1, int32_t die2,
                        int32_t plies, nardy_ranked_play* plays, size_t capacity, size_t* count, nardy_error* error) {
    return guarded(error, [&] {
        const Question question(situation);
        const auto ranking =
            search(required(engine, "engine").model, question.rules, question.stakes, plies, [&](Searcher& searcher) {
                std::vector<RankedPlay> found;
                rank_plays(searcher, question.position, Roll::checked(die1, die2), question.stakes.start(),
                           {.plies = plies, .threads = engine->threads}, found);
                return found;
            });
        write_list(ranking, plays, capacity, count, [&](const RankedPlay& ranked) {
            const Choice& choice = ranked.choice;
            return nardy_ranked_play{
                to_c(question.position, choice.play), {to_c(choice.value.chances), choice.value.equity}, ranked.plies};
        });
    });
}

nardy_status nardy_cube(const nardy_engine* engine, const nardy_situation* situation, int32_t plies,
                        nardy_cube_equities* equities, nardy_error* error) {
    return guarded(error, [&] {
        const auto [chances, found, action] = Question(situation).verdict(engine, plies);
        const bool may_double = action.verb != CubeAction::Verb::NotAvailable;
        required(equities, "equities") = {to_c(chances), found.no_double, found.double_take, found.double_pass,
                                          may_double ? 1 : 0};
    });
}

nardy_status nardy_rollout(const nardy_engine* engine, const nardy_situation* situation,
                           const nardy_rollout_options* options, nardy_progress progress, void* user_data,
                           nardy_rollout_result* result, nardy_error* error) {
    return guarded(error, [&] {
        const Question question(situation, required(options, "options").cubeful != 0);
        const auto watch = [&] {
            if (progress != nullptr && progress(result, user_data) != 0) throw Stopped{};
        };
        roll_out(required(engine, "engine"), question, *options, watch, required(result, "result"));
    });
}
