#pragma once

#include <cstdint>

#include "search/moving_searcher.h"

namespace nardy {

struct Skill {
    int depth = 0;
    /// The standard deviation of what is added to each equity. With any, plays are not searched.
    float noise = 0;
};

struct Bot {
    Knowledge knowledge;
    Skill skill;
};

/// Makes a bot's decisions. They depend only on the question and the seed. It keeps a reference to the searcher.
class Player {
   public:
    /// Levels, and searches of plays from 3-ply up, use the `threads`.
    Player(Searcher& searcher, Skill skill, std::uint64_t seed, int threads = 1)
        : searcher_(searcher), skill_(skill), seed_(seed), threads_(threads) {}

    /// Empty when the roll is blocked.
    Play play(const Position& position, Roll roll, CubeState cube);
    bool doubles(const Position& position, CubeState cube);
    /// To a double by the player on roll.
    Answer answer(const Position& position, CubeState cube);

   private:
    /// The error that the bot makes in an equity. `choice` tells the choices in one position apart.
    [[nodiscard]] float noise(const Position& position, CubeState cube, std::uint64_t choice) const;

    Searcher& searcher_;
    Skill skill_;
    std::uint64_t seed_;
    int threads_;
};

}  // namespace nardy
