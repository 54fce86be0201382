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

double Trellis::posteriors(std::vector<double>& by_option) const {
  std::vector<double> forward(states, kNever), backward(states, kNever);
  forward.front() = backward.back() = 0;
  for (const Edge& edge : edges) add_log(forward[edge.to], forward[edge.from] + edge.score * kLn10);
  by_option.assign(options, 0);
  for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge) {
    const double rest = edge->score * kLn10 + backward[edge->to];
    add_log(backward[edge->from], rest);
    if (edge->option != kNone) by_option[edge->option] += std::exp(forward[edge->from] + rest - forward.back());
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
    uint32_t edge, path, shared;  // it follows the last `shared` options of `path`

    bool operator<(const Detour& other) const { return score < other.score; }
  };
  std::priority_queue<Detour> offers;
  std::vector<Path> paths;  // their options run backwards until the end
  const auto walk_back = [&](Path path, uint32_t state) {
    for (; state; state = edges[best_edge[state]].from) {
      for (uint32_t i = last_edge[state]; i != kNone; i = earlier_edge[i]) {
        const double loss = best[state] - (best[edges[i].from] + edges[i].score);
        if (i == best_edge[state]) continue;
        offers.push({path.score - loss, i, uint32_t(paths.size()), uint32_t(path.options.size())});
      }
      path.options.push_back(edges[best_edge[state]].option);
    }
    paths.push_back(std::move(path));
  };
  walk_back({best.back(), {}}, states - 1);
  while (paths.size() < count && !offers.empty()) {
    const Detour detour = offers.top();
    offers.pop();
    const auto shared = paths[detour.path].options.begin();
    Path path{detour.score, {shared, shared + detour.shared}};
    path.options.push_back(edges[detour.edge].option);
    walk_back(std::move(path), edges[detour.edge].from);
  }
  for (Path& path : paths) {
    std::reverse(path.options.begin(), path.options.end());
    path.options.pop_back();
  }
  return paths;
}

}  // namespace chuviet
