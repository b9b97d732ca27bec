// Engines, and what they search for.
#include "capi/nardy.h"

#include <thread>

#include "capi/calls.h"
#include "capi/convert.h"

namespace nardy::capi {
namespace {

template <typename Load>
nardy_status create_engine(int threads, nardy_engine** engine, nardy_error* error, Load load) {
    return guarded(error, [&] {
        required(engine, "engine") = nullptr;
        if (threads < 0 || threads > kMostThreads) throw bad_value("threads must be 0 to 1024");
        const int cores = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, kMostThreads);
        const Model model{load(), &choose_kernels()};
        *engine =
            std::make_unique<nardy_engine>(model, MatchEquities::standard(), threads == 0 ? cores : threads).release();
    });
}

}  // namespace
}  // namespace nardy::capi

using namespace nardy;
using namespace nardy::capi;

const char* nardy_version() { return NARDY_RELEASE; }

const char* nardy_error_reason(const nardy_error* error) {
    if (error == nullptr) return "";
    // The reason follows the message. An error that no call has written may lack the NUL of either.
    const char* end = std::end(error->message);
    const char* message_end = std::find(std::begin(error->message), end, '\0');
    if (message_end == end || std::find(message_end + 1, end, '\0') == end) return "";
    return message_end + 1;
}

nardy_situation nardy_default_situation() {
    nardy_situation situation{};
    write_setup(Setup{.board = Position::start().board()}, situation);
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

static_assert(NARDY_QUICK_ROLLOUT == kQuickRollout && NARDY_DEEP_ROLLOUT == kDeepRollout);

nardy_status nardy_evaluate(const nardy_engine* engine, const nardy_situation* situation, int32_t plies,
                            nardy_evaluation* evaluation, nardy_error* error) {
    return guarded(error, [&] {
        required(evaluation, "evaluation") = to_c(required(engine, "engine").evaluate(situation_of(situation), plies));
    });
}

nardy_status nardy_evaluate_batch(const nardy_engine* engine, const nardy_position* positions, size_t count,
                                  nardy_probabilities* probabilities, nardy_error* error) {
    static_assert(sizeof(nardy_position) == kBoardSize);
    return guarded(error, [&] {
        const auto* boards = reinterpret_cast<const std::uint8_t*>(array_of(positions, count, "positions").data());
        const auto results = array_of(probabilities, count, "probabilities");
        std::vector<Probabilities> found(count);
        required(engine, "engine").evaluate_batch(boards, std::span(found));
        std::ranges::transform(found, results.begin(),
                               [](const Probabilities& each) { return to_c(Chances::of(each)); });
    });
}

nardy_status nardy_hint(const nardy_engine* engine, const nardy_situation* situation, int32_t die1, int32_t die2,
                        int32_t plies, nardy_ranked_play* plays, size_t capacity, size_t* count, nardy_error* error) {
    return guarded(error, [&] {
        const Situation asked = situation_of(situation, die1, die2);
        const std::vector<HintedPlay> found = required(engine, "engine").hint(asked, {.depth = plies});
        write_list(found, plays, capacity, count, [&](const HintedPlay& each) {
            return nardy_ranked_play{to_c(asked.position(), each.play), to_c(each), each.depth};
        });
    });
}

nardy_status nardy_cube(const nardy_engine* engine, const nardy_situation* situation, int32_t plies,
                        nardy_cube_equities* equities, nardy_error* error) {
    return guarded(error, [&] {
        const CubeDecision found = required(engine, "engine").cube(situation_of(situation), plies);
        const auto [no_double, double_take, double_pass] = found.equities;
        required(equities, "equities") = {to_c(found.chances), no_double, double_take, double_pass,
                                          found.action.is_available() ? 1 : 0};
    });
}

nardy_status nardy_cube_action(const nardy_situation* situation, double no_double, double double_take,
                               const char** action, nardy_error* error) {
    return guarded(error, [&] {
        const Situation asked = situation_of(situation);
        const Valuer valuer(asked.conditions(), MatchEquities::standard());
        required(action, "action") = valuer.cube_action(asked.position(), no_double, double_take).name();
    });
}
