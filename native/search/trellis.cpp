#include <cmath>
#include <queue>

#include "search/decoder.h"

namespace chuviet {
namespace {

constexpr double kNever = -std::numeric_limits<double>::infinity(), kLn10 = 2.302585092994046;

void add_log(double& total, double term) {
  const double high = std::max(total, term), low = std::min(total, term);
  total = low == kNever ? high : high + std::log1p(std::exp(low - high));
}

}  // namespace

double Trellis::posteriors(std::vector<double>& by_arc) const {
  std::vector<double> forward(states, kNever), backward(states, kNever);
  forward.front() = backward.back() = 0;
  for (const Edge& edge : edges) add_log(forward[edge.to], forward[edge.from] + edge.score * kLn10);
  by_arc.assign(arcs, 0);
  for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge) {
    const double rest = edge->score * kLn10 + backward[edge->to];
    add_log(backward[edge->from], rest);
    if (edge->arc != kNone) by_arc[edge->arc] += std::exp(forward[edge->from] + rest - forward.back());
  }
  return forward.back() / kLn10;
}

// Every path is the best one with some detours. Walking one back from the end offers, at each
// state, the other ways into it; the cheapest offer not yet taken is the next best path.
std::vector<Path> Trellis::best_paths(size_t count) const {
  std::vector<double> best(states, kNever);
  std::vector<uint32_t> best_edge(states, kNone), last_edge(states, kNone), earlier_edge(edges.size());
  best[0] = 0;
  for (uint32_t i = 0; i < edges.size(); ++i) {
    const Edge& edge = edges[i];
    earlier_edge[i] = last_edge[edge.to];
    last_edge[edge.to] = i;
    if (best[edge.from] + edge.score > best[edge.to]) {
      best[edge.to] = best[edge.from] + edge.score;
      best_edge[edge.to] = i;
    }
  }

  struct Detour {
    double score;
    uint32_t edge, path, shared;  // it follows the last `shared` arcs of `path`

    bool operator<(const Detour& other) const { return score < other.score; }
  };
  std::priority_queue<Detour> offers;
  std::vector<Path> paths;  // their arcs run backwards until the end
  const auto walk_back = [&](Path path, uint32_t state) {
    for (; state; state = edges[best_edge[state]].from) {
      for (uint32_t i = last_edge[state]; i != kNone; i = earlier_edge[i]) {
        const double loss = best[state] - (best[edges[i].from] + edges[i].score);
        if (i == best_edge[state]) continue;
        offers.push({path.score - loss, i, uint32_t(paths.size()), uint32_t(path.arcs.size())});
      }
      path.arcs.push_back(edges[best_edge[state]].arc);
    }
    paths.push_back(std::move(path));
  };
  walk_back({best.back(), {}}, states - 1);
  while (paths.size() < count && !offers.empty()) {
    const Detour detour = offers.top();
    offers.pop();
    const auto shared = paths[detour.path].arcs.begin();
    Path path{detour.score, {shared, shared + detour.shared}};
    path.arcs.push_back(edges[detour.edge].arc);
    walk_back(std::move(path), edges[detour.edge].from);
  }
  for (Path& path : paths) {
    std::reverse(path.arcs.begin(), path.arcs.end());
    path.arcs.pop_back();
  }
  return paths;
}

}  // namespace chuviet
