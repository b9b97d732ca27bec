// Times the core's stages on one thread, over the positions of self-play games. Prints JSON: how many of each a second.
#include <ctime>
#include <iostream>
#include <vector>

#include "search/searcher.h"

namespace nardy {
namespace {

struct Turn {
    Position position;
    Roll roll;
};

std::vector<Turn> self_play_turns(const Model& model, std::size_t count) {
    const Stakes stakes(std::vector<Level>{{{{{1, 2, 3}, {1, 2, 3}}}, {false, false}}}, Owner::Centre, false);
    const StopFlag stop;
    Searcher searcher(model, {}, stakes, stop);
    Random random(1);
    std::vector<Turn> turns;
    for (Position position = Position::start(); turns.size() < count;) {
        turns.push_back({position, Roll::from_throw(random.below(36))});
        position = after(position, searcher.best_play(position, turns.back().roll, {}, Role::Scout));
        if (position.is_over()) position = Position::start();
    }
    return turns;
}

/// `work` returns how many items it did for a turn.
template <typename Work>
void report(const char* name, const std::vector<Turn>& turns, Work work) {
    const std::clock_t began = std::clock();
    double items = 0;
    while (std::clock() - began < CLOCKS_PER_SEC) {
        int number = 0;
        for (const Turn& turn : turns) items += work(turn, number++);
    }
    std::cout << '"' << name << "\": " << items * CLOCKS_PER_SEC / static_cast<double>(std::clock() - began) << ", ";
}

}  // namespace
}  // namespace nardy

int main(int argc, char** argv) {
    using namespace nardy;
    const Model model{Network::named("fast"), &choose_kernels(argc > 1 ? argv[1] : "")};
    const std::vector<Turn> turns = self_play_turns(model, 100'000);
    Evaluator evaluator(model, {});
    PlayList plays;
    std::uint64_t keys = 0;

    std::cout << '{';
    report("plays generated", turns, [&](const Turn& turn, int) {
        generate_plays(turn.position, turn.roll, {}, plays);
        return plays.size;
    });
    report("plays generated, made and hashed", turns, [&](const Turn& turn, int) {
        generate_plays(turn.position, turn.roll, {}, plays);
        for (const Play play : plays) keys += after(turn.position, play).key();
        return plays.size;
    });
    report("rolls generated and pruned", turns, [&](const Turn& turn, int number) {
        keys += evaluator.shortlist(turn.position, turn.roll, {2.5F, 5}, number).size;
        return 1;
    });
    report("positions evaluated", turns, [&](const Turn& turn, int number) {
        keys += evaluator.evaluate(turn.position, number).win > 0.5F ? 1 : 0;
        return 1;
    });
    // Printing the keys keeps the compiler from skipping the work.
    std::cout << R"("kernel": ")" << model.kernels->name << R"(", "keys": )" << keys << "}\n";
}
