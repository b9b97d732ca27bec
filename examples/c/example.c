/* Asks for a hint, the next steps, a cube action at a match score, and a rollout that stops once it is precise. */
#include <nardy.h>
#include <stdio.h>
#include <stdlib.h>

static nardy_error error;

static void check(nardy_status status) {
    if (status == NARDY_OK || status == NARDY_CANCELLED) return;
    fprintf(stderr, "nardy: %s\n", error.message);
    exit(1);
}

static int is_precise(const nardy_rollout_result* so_far, void* target) {
    return so_far->trials >= 100 && so_far->standard_error < *(double*)target;
}

int main(void) {
    nardy_engine* engine = NULL;
    check(nardy_engine_create(0, &engine, &error));
    nardy_situation situation = nardy_default_situation();

    nardy_ranked_play best;
    size_t count = 0;
    check(nardy_hint(engine, &situation, 3, 1, 2, &best, 1, &count, &error));
    char text[NARDY_TEXT_SIZE];
    check(nardy_write_play(&situation, &best.play, text, sizeof text, &error));
    printf("nardy %s plays 31 as %s, the best of %zu plays, at %+.3f\n", nardy_version(), text, count,
           best.evaluation.equity);

    const nardy_step made = {8, 5, 3};
    nardy_step next[NARDY_MOST_STEPS];
    check(nardy_next_steps(&situation, 3, 1, &made, 1, NULL, next, NARDY_MOST_STEPS, &count, &error));
    printf("After 8/5 it may go on with");
    for (size_t index = 0; index < count; ++index) printf(" %d/%d", next[index].from, next[index].to);
    printf("\n");

    situation.match_length = 7;
    situation.mover_score = 3;
    situation.opponent_score = 5;
    nardy_cube_equities cube;
    check(nardy_cube(engine, &situation, 2, &cube, &error));
    printf("At 3-5 to 7: no double %+.3f, double/take %+.3f\n", cube.no_double, cube.double_take);

    nardy_rollout_options options = nardy_default_rollout_options();
    options.trials = 1000000;
    nardy_rollout_result result;
    double target = 0.01;
    check(nardy_rollout(engine, &situation, &options, is_precise, &target, &result, &error));
    printf("Rolled out: %+.3f after %llu trials\n", result.evaluation.equity, (unsigned long long)result.trials);

    nardy_engine_destroy(engine);
    return 0;
}
