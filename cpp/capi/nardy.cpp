// Engines, and what they search for.
#include "capi/nardy.h"

#include <thread>

#include "capi/calls.h"
#include "capi/situation.h"
#include "eval/batch.h"
#include "search/ranking.h"

namespace nardy::capi {
namespace {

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

CubeVerdict verdict_of(const nardy_engine* engine, const nardy_situation* situation, int plies) {
    const Question question(situation);
    return search(required(engine, "engine").model, question.rules, question.stakes, plies, [&](Searcher& searcher) {
        return searcher.verdict(question.position, question.stakes.start(), plies);
    });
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

nardy_status nardy_evaluate(const nardy_engine* engine, const nardy_situation* situation, int32_t plies,
                            nardy_evaluation* evaluation, nardy_error* error) {
    return guarded(error, [&] {
        const CubeVerdict verdict = verdict_of(engine, situation, plies);
        required(evaluation, "evaluation") = {to_c(verdict.chances), verdict.equities.best()};
    });
}

nardy_status nardy_evaluate_batch(const nardy_engine* engine, const nardy_position* positions, size_t count,
                                  nardy_probabilities* probabilities, nardy_error* error) {
    static_assert(sizeof(nardy_position) == kBoardSize);
    return guarded(error, [&] {
        const auto* boards = reinterpret_cast<const std::uint8_t*>(array_of(positions, count, "positions").data());
        const auto results = array_of(probabilities, count, "probabilities");
        const auto& [model, threads] = required(engine, "engine");
        std::vector<Probabilities> found(count);
        evaluate_boards(model, boards, std::span(found), threads, {});
        std::ranges::transform(found, results.begin(), [](const Probabilities& chances) { return to_c(chances); });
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
        const auto [chances, found, action] = verdict_of(engine, situation, plies);
        const bool may_double = action.verb != CubeAction::Verb::NotAvailable;
        required(equities, "equities") = {to_c(chances), found.no_double, found.double_take, found.double_pass,
                                          may_double ? 1 : 0};
    });
}

nardy_status nardy_cube_action(const nardy_situation* situation, double no_double, double double_take,
                               const char** action, nardy_error* error) {
    return guarded(error, [&] {
        const Stakes stakes = Question(situation).stakes;
        const CubeEquities equities{static_cast<float>(no_double), static_cast<float>(double_take), 1};
        const bool may_double = stakes.may_double(stakes.start()) && !position_of(situation->position).is_over();
        const CubeAction found = may_double ? CubeAction::of(equities, stakes, stakes.start()) : CubeAction{};
        required(action, "action") = kActionNames[found.index()].data();
    });
}
