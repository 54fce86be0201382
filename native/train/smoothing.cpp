#include "train/smoothing.h"

#include <cmath>

namespace chuviet {
namespace {

constexpr double kNoMass = 1e-6;  // lower-order probabilities arrive as floats

// p = share + γ · lower, where γ is what the kept followers' shares leave. The shares add up to
// `shared` exactly, which keeps γ exact where it is tiny or 0.
template <class Share>
double interpolate(std::vector<Follower>& followers, double shared, Share share) {
  double backoff = 1 - shared;
  for (Follower& follower : followers) {
    follower.prob = share(follower.ngram);
    if (!follower.ngram.kept) backoff += follower.prob;
  }
  for (Follower& follower : followers) follower.prob += backoff * follower.lower;
  return backoff;
}

// Chen and Goodman (1998), equations 26 and 27, as Heafield et al. (2013) apply them.
class KneserNey : public Smoothing {
  double estimate(const ContextCounts& context) const override {
    const bool raw = context.starts_sentence || context.level + 1 == order_;
    const double* discounts = &parameters_[context.level * 3];
    const auto discounted = [&](const CountedNgram& ngram) {
      const uint64_t count = ngram.adjusted(raw);
      return count ? double(count) - discounts[std::min<uint64_t>(count, 3) - 1] : 0;
    };
    uint64_t total = 0;
    double left = 0;
    for (const Follower& follower : context.followers) {
      total += follower.ngram.adjusted(raw);
      left += discounted(follower.ngram);
    }
    const double scale = 1 / double(std::max<uint64_t>(raw ? context.total : total, 1));
    return interpolate(context.followers, left * scale, [&](auto& ngram) { return discounted(ngram) * scale; });
  }
};

// Methods that give the maximum-likelihood estimate a weight and the shorter context the rest.
class Weighted : public Smoothing {
  double estimate(const ContextCounts& context) const override {
    double rest = 1;
    for (int level = context.level; level < (context.starts_sentence ? order_ : context.level + 1); ++level) {
      rest *= 1 - weight(level, context);
    }
    uint64_t listed = 0;
    for (const Follower& follower : context.followers) listed += follower.ngram.count;
    const double total = double(std::max<uint64_t>(context.total, 1));
    const auto share = [&](const CountedNgram& ngram) { return (1 - rest) * double(ngram.count) / total; };
    if (listed < context.total) {
      // The rest of the total belongs to words that are not listed, so only those get its mass.
      double kept = 0, kept_lower = 0;
      for (Follower& follower : context.followers) {
        follower.prob = share(follower.ngram) + rest * follower.lower;
        if (follower.ngram.kept) kept += follower.prob, kept_lower += follower.lower;
      }
      if (1 - kept_lower > kNoMass) return (1 - kept) / (1 - kept_lower);
    }
    return interpolate(context.followers, (1 - rest) * (double(listed) / total), share);
  }

  virtual double weight(int level, const ContextCounts& context) const = 0;
};

class MaximumLikelihood : public Weighted {
  double weight(int, const ContextCounts&) const override { return 1; }
};

class Linear : public Weighted {
  double weight(int level, const ContextCounts&) const override {
    double up_to_here = 0;
    for (int lower = 0; lower <= level; ++lower) up_to_here += parameters_[lower];
    return up_to_here > 0 ? parameters_[level] / up_to_here : 1;
  }
};

class Bucketed : public Weighted {
  double weight(int level, const ContextCounts& context) const override {
    return level ? double(context.total) / (double(context.total) + parameters_[0]) : 1;
  }
};

class WittenBell : public Weighted {
  double weight(int, const ContextCounts& context) const override {
    uint64_t types = 0;
    for (const Follower& follower : context.followers) types += follower.ngram.count > 0;
    return double(context.total) / double(std::max<uint64_t>(context.total + types, 1));
  }
};

// (c + k) / (C + kV) is an interpolation with the uniform distribution, so shorter contexts stay uniform.
class AddK : public Weighted {
  double weight(int level, const ContextCounts& context) const override {
    if (level + 1 < order_) return 0;
    const double added = parameters_[0] / context.followers[0].lower;
    return double(context.total) / (double(context.total) + added);
  }
};

class Katz : public Smoothing {
  double estimate(const ContextCounts& context) const override {
    const double discount = context.level ? parameters_[0] : 0;
    double seen = 0, seen_lower = 0;
    for (Follower& follower : context.followers) {
      follower.prob = (double(follower.ngram.count) - discount) / double(std::max<uint64_t>(context.total, 1));
      if (!follower.ngram.kept) continue;
      seen += follower.prob;
      seen_lower += follower.lower;
    }
    if (1 - seen_lower > kNoMass) return (1 - seen) / (1 - seen_lower);
    // No unseen word could take the freed mass, so the seen ones keep it.
    for (Follower& follower : context.followers) follower.prob /= seen;
    return 0;
  }
};

}  // namespace

std::unique_ptr<Smoothing> Smoothing::named(const std::string& name, int order, std::vector<double> parameters) {
  std::unique_ptr<Smoothing> method;
  int expected = 1;
  if (name == "kneser-ney") method = std::make_unique<KneserNey>(), expected = 3 * order;
  else if (name == "linear") method = std::make_unique<Linear>(), expected = order;
  else if (name == "mle") method = std::make_unique<MaximumLikelihood>(), expected = 0;
  else if (name == "witten-bell") method = std::make_unique<WittenBell>(), expected = 0;
  else if (name == "bucketed") method = std::make_unique<Bucketed>();
  else if (name == "add-k") method = std::make_unique<AddK>();
  else if (name == "katz") method = std::make_unique<Katz>();
  if (!method || parameters.size() != size_t(expected)) throw std::logic_error("no such smoothing: " + name);
  method->order_ = order;
  method->parameters_ = std::move(parameters);
  return method;
}

}  // namespace chuviet
