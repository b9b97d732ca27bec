#include "cube/match_equities.h"

#include <algorithm>
#include <array>
#include <locale>
#include <sstream>
#include <string>
#include <utility>

#include "base/embedded.h"
#include "base/error.h"

namespace nardy {
namespace {

/// Beyond a table, a match is even games whose points are spread about as a money game's are.
constexpr std::array<std::pair<int, double>, 4> kGameSizes{{{1, 0.40}, {2, 0.41}, {4, 0.17}, {8, 0.02}}};
constexpr double kGammonRate = 0.26;

/// One row of numbers a line: the table before Crawford, then the row after it. Lines with `#` are comments.
MatchEquities read_standard_table() {
    const auto file = embedded_match_equities();
    std::istringstream text(std::string(reinterpret_cast<const char*>(file.data()), file.size()));
    std::vector<std::vector<double>> rows;
    for (std::string line; std::getline(text, line);) {
        if (line.starts_with('#')) continue;
        std::istringstream numbers(line);
        numbers.imbue(std::locale::classic());
        rows.emplace_back();
        for (double chance = 0; numbers >> chance;) rows.back().push_back(chance);
    }
    return {{rows.begin(), rows.end() - 1}, rows.back()};
}

}  // namespace

MatchEquities::MatchEquities(const std::vector<std::vector<double>>& before_crawford,
                             const std::vector<double>& after_crawford) {
    const auto length = static_cast<int>(std::min<std::size_t>(before_crawford.size(), kMostAway));
    const auto is_square = [&](const auto& row) { return row.size() == before_crawford.size(); };
    if (length == 0 || after_crawford.empty() || !std::ranges::all_of(before_crawford, is_square)) {
        throw Error("a match equity table needs as many columns as rows, and a row for after the Crawford game");
    }

    const auto after_win = [&](int away, int single) {
        return (1 - kGammonRate) * chance(away - single, 1, true) + kGammonRate * chance(away - 2 * single, 1, true);
    };
    for (int away = 1; away <= kMostAway; ++away) {
        const bool given = std::cmp_less_equal(away, after_crawford.size());
        const double ceiling = away > 1 ? trailer_after_crawford_.back() : 1;
        trailer_after_crawford_.push_back(given ? after_crawford[away - 1] : std::min(after_win(away, 2) / 2, ceiling));
    }

    const auto extended = [&](int away, int other) {
        if (other == 1) return after_win(away, 1) / 2;
        double mean = 0;
        for (const auto& [points, share] : kGameSizes) {
            mean += share / 2 * (chance(away - points, other, false) + chance(away, other - points, false));
        }
        return mean;
    };
    for (int away = 1; away <= kMostAway; ++away) {
        auto& row = trailer_.emplace_back();
        for (int other = 1; other < away; ++other) {
            if (away <= length) {
                row.push_back((before_crawford[away - 1][other - 1] + 1 - before_crawford[other - 1][away - 1]) / 2);
                continue;
            }
            // Needing one more point never helps, even where the model and the table's edge disagree.
            const double ceiling = 0.99 * chance(away - 1, other, false);
            const double floor = other > 1 ? 1.01 * row.back() : 0;
            row.push_back(std::min(std::max(extended(away, other), floor), ceiling));
        }
    }
}

const MatchEquities& MatchEquities::standard() {
    static const MatchEquities table = read_standard_table();
    return table;
}

double MatchEquities::chance(int away, int other_away, bool after_crawford) const {
    if (std::max(away, other_away) > kMostAway) {
        throw Error("match equities reach " + std::to_string(kMostAway) + "-away, and a player needs " +
                        std::to_string(std::max(away, other_away)) + " points",
                    "beyond_table");
    }
    if (away <= 0) return 1;
    if (other_away <= 0) return 0;
    if (away == other_away) return 0.5;
    if (away < other_away) return 1 - chance(other_away, away, after_crawford);
    return after_crawford && other_away == 1 ? trailer_after_crawford_[away - 1] : trailer_[away - 1][other_away - 1];
}

}  // namespace nardy
