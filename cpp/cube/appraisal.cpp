#include "cube/appraisal.h"

#include "cube/bounds.h"
#include "cube/learnt.h"

namespace nardy {

bool Appraisal::is_learnt(int level) const {
    return network_.weights != nullptr && needs_cube_network(position_, stakes_, level);
}

Probabilities Appraisal::chances(int level) { return is_learnt(level) ? at(level).chances : assessment_.chances; }

float Appraisal::no_double(CubeState cube) {
    if (stakes_.is_dead(cube) || position_.is_over()) return dead_cube_equity(chances(cube.level), stakes_, cube);
    if (assessment_.money && stakes_.is_unlimited(cube.level)) return for_money(*assessment_.money, cube);
    return at(cube.level).no_double[cube.owner];
}

float Appraisal::best(CubeState cube) {
    if (stakes_.may_double(cube) && is_learnt(cube.level) && is_learnt(cube.level + 1)) {
        // The formula hardly ever errs by this much at the doubled cube.
        const float equity_gap = 0.15F * stakes_.unit(cube.doubled());
        const float kept = no_double(cube);
        const float passed = stakes_.single_win(cube);
        const float roughly_taken = dead_cube_equity(assessment_.chances, stakes_, cube.doubled()) +
                                    formula().gains(cube.level + 1)[Owner::Opponent];
        if (kept >= passed || roughly_taken < kept - equity_gap) return kept;
        if (roughly_taken > passed + equity_gap) return passed;
    }
    return equities(cube).best();
}

const CubeFormula& Appraisal::formula() {
    return formula_ ? *formula_ : formula_.emplace(position_, assessment_, stakes_, player_);
}

const CheckerSums& Appraisal::checker_sums() {
    if (checker_sums_) return *checker_sums_;
    CheckerSums& sums = checker_sums_.emplace();
    network_.kernels.sum_checkers(*network_.weights, position_, sums);
    return sums;
}

float Appraisal::for_money(const MoneyEquities& money, CubeState cube) const {
    const auto& [by_owner, jacoby] = money;
    if (stakes_.is_jacoby(cube)) return possible_equities(assessment_.chances, stakes_, cube).nearest(jacoby);
    return stakes_.single_win(cube) * bounded({by_owner}, assessment_.chances, kMoneyStakes, 0, 0)[cube.owner];
}

const Prospects& Appraisal::at(int level) {
    std::optional<Prospects>& known = by_level_[level];
    if (known) return *known;
    float dead_if_doubled = 0;
    if (formula().is_opponents_double_free(level)) {
        // The mover cannot redouble, so this needs no higher level. A GPU has too little stack for a recursion.
        std::optional<Prospects>& doubled = by_level_[level + 1];
        const Prospects& next = doubled ? *doubled : doubled.emplace(estimated(level + 1, 0));
        dead_if_doubled = dead_cube_equity(next.chances, stakes_, {player_, level + 1});
    }
    return known.emplace(estimated(level, dead_if_doubled));
}

Prospects Appraisal::estimated(int level, float dead_if_doubled) {
    const ByOwner gains = formula().gains(level);
    Probabilities chances = assessment_.chances;
    CubeOutputs shifts{};
    if (is_learnt(level)) {
        const auto [inputs, scales] = cube_question(position_, chances, formula(), gains, stakes_, player_, level);
        shifts = network_.kernels.run(*network_.weights, checker_sums(), inputs);
        for (int index = 0; index < kCubeOutputs; ++index) shifts[index] *= scales[index];
        chances.add({shifts[0], shifts[1], shifts[2], shifts[3], shifts[4]}, 1);
        chances = chances.repaired();
    }
    const float dead = dead_cube_equity(chances, stakes_, {player_, level});
    ByOwner equities = formula().equities(level, gains, dead, dead_if_doubled);
    for (const Owner owner : kOwners) equities[owner] += shifts[output_for(owner)];
    return {chances, bounded(equities, chances, stakes_, player_, level)};
}

}  // namespace nardy
