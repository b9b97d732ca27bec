#pragma once

#include <array>
#include <string_view>

// A depth says how hard to look at a decision. It is the plies of a search or else a level of short rollouts, and a
// greater one looks harder.
namespace nardy {

constexpr int kMostPlies = 4;
/// From this depth up an answer can take seconds, so it is worth sharing among threads and must be able to stop.
constexpr int kLeastSlowDepth = 3;

/// These are far from any number of plies, so that a mistaken one is refused.
constexpr int kQuickRollout = 101;
constexpr int kDeepRollout = 102;

struct NamedLevel {
    std::string_view name;
    int depth;
};
constexpr std::array<NamedLevel, 2> kLevelNames{{{"quick-rollout", kQuickRollout}, {"deep-rollout", kDeepRollout}}};

/// A level starts from a search of this depth.
constexpr int kPliesOfLevels = 2;

constexpr bool is_level(int depth) { return depth == kQuickRollout || depth == kDeepRollout; }
constexpr int plies_of(int depth) { return is_level(depth) ? kPliesOfLevels : depth; }

/// Throws Error unless `plies` is 0..kMostPlies.
int checked_plies(int plies);
inline int checked_depth(int depth) { return is_level(depth) ? depth : checked_plies(depth); }

}  // namespace nardy
