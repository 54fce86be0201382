// Smoothing: from the counts of one context's followers to their probabilities and its backoff.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "train/counts.h"

namespace chuviet {

struct Follower {
  CountedNgram ngram;
  double lower;  // its probability under the next shorter context; 1/V for unigrams
  double prob;   // to be filled in
};

struct ContextCounts {
  int level;             // of the followers
  bool starts_sentence;  // so padding makes it the context of every higher order as well
  uint64_t total;        // may exceed the followers' sum, if counts came with rare followers cut
  std::vector<Follower>& followers;
};

class Smoothing {
 public:
  // Parameters: three discounts an order for kneser-ney, a weight an order for linear (unigrams
  // first), k for add-k, γ for bucketed, β for katz.
  static std::unique_ptr<Smoothing> named(const std::string& name, int order, std::vector<double> parameters);
  virtual ~Smoothing() = default;

  // Returns the weight of the shorter context, which also takes the mass of pruned followers.
  virtual double estimate(const ContextCounts& context) const = 0;

 protected:
  int order_ = 0;
  std::vector<double> parameters_;
};

}  // namespace chuviet
