#include "diagram/notation.h"

#include <algorithm>
#include <utility>

namespace nardy {
namespace {

std::string name_of(int place) { return place == kBar ? "bar" : place == kOff ? "off" : std::to_string(place); }

/// Leaves each route its ends, and the hits on its way that no other route shows.
void shorten(std::vector<Route>& routes, Bitboard hits) {
    for (const Route& route : routes) hits &= ~bit(route.back());
    for (Route& route : routes) {
        const auto last = route.end() - 1;
        route.erase(std::remove_if(route.begin() + 1, last, [&](int place) { return (hits & bit(place)) == 0; }), last);
        for (std::size_t stop = 1; stop < route.size(); ++stop) hits &= ~bit(route[stop]);
    }
}

}  // namespace

std::vector<Route> routes_of(std::vector<Step> steps) {
    std::ranges::sort(steps, std::greater{}, [](Step step) { return std::pair(step.from, step.to); });
    std::vector<Route> routes;
    routes.reserve(steps.size());
    for (const Step step : steps) {
        // Coming home and bearing off stay two moves, as "9/off" looks illegal.
        const auto continued = std::ranges::find_if(routes, [&](const Route& route) {
            return route.back() == step.from && (step.to != kOff || route.front() <= kHomePoints);
        });
        if (continued == routes.end()) {
            routes.push_back({step.from, step.to});
        } else {
            continued->push_back(step.to);
        }
    }
    return routes;
}

std::string write_play(std::vector<Step> steps, Bitboard hits) {
    std::vector<Route> routes = routes_of(std::move(steps));
    shorten(routes, hits);
    std::string text;
    for (auto route = routes.begin(); route != routes.end(); ++route) {
        if (std::find(routes.begin(), route, *route) != route) continue;
        text.append(text.empty() ? "" : " ").append(name_of(route->front()));
        for (const int place : std::span(*route).subspan(1)) {
            text.append("/").append(name_of(place)).append((hits & bit(place)) != 0 ? "*" : "");
            hits &= ~bit(place);
        }
        const auto count = std::count(route, routes.end(), *route);
        if (count > 1) text.append("(").append(std::to_string(count)).append(")");
    }
    return text;
}

std::string write_play(const Position& position, Play play) {
    std::vector<Step> steps;
    Bitboard landings = 0;
    for (; !play.empty(); play = play.rest()) {
        steps.push_back(play.first());
        landings |= bit(play.first().to);
    }
    return write_play(std::move(steps), landings & mirrored(position.opponent.blots()));
}

}  // namespace nardy
