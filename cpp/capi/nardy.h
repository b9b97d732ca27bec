/* The C interface of the nardy backgammon engine.
 *
 * Every function may be called from several threads at once, on one engine too. Chances and equities belong to the
 * player on roll. Equities are per unit of the present cube; in a match a single win is +1 and a single loss -1.
 * Each function that can fail returns a status and, if `error` is not NULL, writes the cause there.
 */
#ifndef NARDY_H
#define NARDY_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(nardy_EXPORTS)
#define NARDY_API __declspec(dllexport)
#elif defined(_WIN32)
#define NARDY_API __declspec(dllimport)
#else
#define NARDY_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* No roll has more legal plays than this. */
#define NARDY_MOST_PLAYS 3060

typedef enum nardy_status {
    NARDY_OK = 0,
    NARDY_BAD_INPUT = 1,
    NARDY_CANCELLED = 2,
    NARDY_OUT_OF_MEMORY = 3,
    NARDY_INTERNAL_ERROR = 4
} nardy_status;

enum { NARDY_CUBE_CENTRE = 0, NARDY_CUBE_MOVER = 1, NARDY_CUBE_OPPONENT = 2 };
enum { NARDY_HIT_AND_HIDE_ALLOWED = 0, NARDY_HIT_AND_HIDE_NOT_AT_HOME = 1, NARDY_HIT_AND_HIDE_NEVER = 2 };

typedef struct nardy_engine nardy_engine;

typedef struct nardy_error {
    char message[256];
} nardy_error;

/* Checkers on each side's own points 1..24, then on its bar. The rest of the 15 are borne off. */
typedef struct nardy_position {
    uint8_t mover[25];
    uint8_t opponent[25];
} nardy_position;

typedef struct nardy_rules {
    int32_t hit_and_hide;           /* NARDY_HIT_AND_HIDE_... */
    int32_t backgammon_on_bar_only; /* this and the last three are 0 or 1 */
    int32_t max_cube;               /* 1 means no cube */
    int32_t jacoby;                 /* money only */
    int32_t beavers;                /* money only */
    int32_t crawford;               /* matches only */
} nardy_rules;

typedef struct nardy_situation {
    nardy_position position;
    int32_t cube_value;
    int32_t cube_owner;   /* NARDY_CUBE_... */
    int32_t match_length; /* 0 for money */
    int32_t mover_score;
    int32_t opponent_score;
    int32_t crawford; /* this is the Crawford game */
    nardy_rules rules;
} nardy_situation;

/* Cumulative: `win` includes `win_gammon`, which includes `win_backgammon`. */
typedef struct nardy_probabilities {
    double win, win_gammon, win_backgammon, lose_gammon, lose_backgammon;
} nardy_probabilities;

typedef struct nardy_play {
    int32_t step_count;
    uint8_t from[4];       /* 25 is the bar */
    uint8_t to[4];         /* 0 is off */
    nardy_position result; /* with the opponent on roll */
} nardy_play;

typedef struct nardy_evaluation {
    nardy_probabilities probabilities;
    double equity;
} nardy_evaluation;

typedef struct nardy_ranked_play {
    nardy_play play;
    nardy_evaluation evaluation; /* for the player who makes it */
    int32_t plies;
} nardy_ranked_play;

/* When `may_double` is 0, the three equities are equal. */
typedef struct nardy_cube_equities {
    nardy_probabilities probabilities;
    double no_double, double_take, double_pass;
    int32_t may_double;
} nardy_cube_equities;

typedef struct nardy_rollout_options {
    uint64_t trials;
    uint64_t seed;
    int32_t plies;
    int32_t cube_plies;
    int32_t truncate; /* turns, or 0 to play to the end */
    int32_t cubeful;
    int32_t variance_reduction;
    int32_t stop_at_database;
} nardy_rollout_options;

typedef struct nardy_rollout_result {
    uint64_t trials;
    nardy_evaluation evaluation;
    double standard_error; /* of the equity; infinite with fewer than two trials */
} nardy_rollout_result;

/* Called on the caller's thread many times a second. Return anything but 0 to cancel. */
typedef int (*nardy_progress)(const nardy_rollout_result* so_far, void* user_data);

NARDY_API const char* nardy_version(void);

/* The starting position, for money, with a centred cube and the international rules. */
NARDY_API nardy_situation nardy_default_situation(void);
/* 1,296 cubeful trials at 0-ply with variance reduction, and seed 0. */
NARDY_API nardy_rollout_options nardy_default_rollout_options(void);

/* With 0 threads, every core is used. */
NARDY_API nardy_status nardy_engine_create(int32_t threads, nardy_engine** engine, nardy_error* error);
NARDY_API void nardy_engine_destroy(nardy_engine* engine);

/* Writes the first `capacity` plays, and sets `count` to how many there are: 0 when the roll is blocked. */
NARDY_API nardy_status nardy_legal_plays(const nardy_situation* situation, int32_t die1, int32_t die2, nardy_play* plays,
                                         size_t capacity, size_t* count, nardy_error* error);

/* The cubeful value before the roll. `plies` is 0..4, where 0 is the bare network. */
NARDY_API nardy_status nardy_evaluate(const nardy_engine* engine, const nardy_situation* situation, int32_t plies,
                                      nardy_evaluation* evaluation, nardy_error* error);

/* As nardy_legal_plays, with cubeful values: the deepest searched first, and among those the best first. */
NARDY_API nardy_status nardy_hint(const nardy_engine* engine, const nardy_situation* situation, int32_t die1, int32_t die2,
                                  int32_t plies, nardy_ranked_play* plays, size_t capacity, size_t* count, nardy_error* error);

NARDY_API nardy_status nardy_cube(const nardy_engine* engine, const nardy_situation* situation, int32_t plies,
                                  nardy_cube_equities* equities, nardy_error* error);

/* `progress` may be NULL. With NARDY_CANCELLED, `result` holds the trials that were finished. */
NARDY_API nardy_status nardy_rollout(const nardy_engine* engine, const nardy_situation* situation,
                                     const nardy_rollout_options* options, nardy_progress progress, void* user_data,
                                     nardy_rollout_result* result, nardy_error* error);

#ifdef __cplusplus
}
#endif

#endif
