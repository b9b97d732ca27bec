#pragma once

#include <memory>

#include "eval/bearoff_tables.h"

// Computes the bear-off databases. Each takes about a second.
namespace nardy {

std::unique_ptr<OneSidedTable> solve_one_sided();
std::unique_ptr<TwoSidedTable> solve_two_sided();

}  // namespace nardy
