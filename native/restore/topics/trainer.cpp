#include "restore/topics/trainer.h"

#include <cmath>
#include <numeric>

#include "util/bits.h"
#include "util/dot.h"
#include "util/parallel.h"

namespace chuviet::topics {
namespace {

constexpr size_t kRivals = 6;
constexpr size_t kLeastFollowers = 5;  // among fewer, a word would mostly be its own rival
constexpr float kFirstSquares = 0.02f;
constexpr float kMixRate = 0.001f;    // as a share of the rows' rate: every token moves the mixes
constexpr float kLeastError = 0.01f;  // a smaller one is not worth a step
constexpr size_t kFloatsInCacheLine = 16;
constexpr size_t kSentencesBetweenPolls = 1 << 14;

float dot(const Vector& one, const Vector& other) { return dot_product(one.data(), other.data(), kWidth); }

void add_scaled(Vector& __restrict to, const Vector& vector, float scale) {
  for (size_t i = 0; i < kWidth; ++i) to[i] += scale * vector[i];
}

}  // namespace

Trainer::Trainer(Rows rows, Vector* vectors, size_t count, Vector* mixes)
    : rows(std::move(rows)), vectors_(vectors), mixes_(mixes), squares_(count, kFirstSquares) {}

double Trainer::learn(const uint16_t* text, size_t size, float first_rate, float last_rate) {
  gather_followers(text, size);
  double total = 0;
  for (size_t begin = 1, end, sentences = 0; begin < size; begin = end + 1) {
    end = std::find(text + begin, text + size, kBegin) - text;
    total += learn_sentence(text + begin, end - begin, first_rate + (last_rate - first_rate) * float(begin) / float(size));
    if (++sentences % kSentencesBetweenPolls == 0) poll_interrupt();
  }
  return total / double(std::max<size_t>(followers_.size(), 1));
}

void Trainer::gather_followers(const uint16_t* text, size_t size) {
  const auto for_each_token = [&](auto visit) {
    uint32_t before = kBegin;
    for (size_t i = 1; i < size; ++i) {
      const Token token = token_at(text + i);
      if (token.word != kBegin) visit(before, token);
      before = token.last_row();
    }
  };
  first_followers_.assign(squares_.size() + 1, 0);
  for_each_token([&](uint32_t before, Token) { ++first_followers_[before]; });
  std::partial_sum(first_followers_.begin(), first_followers_.end(), first_followers_.begin());
  followers_.resize(first_followers_.back());
  for_each_token([&](uint32_t before, Token token) { followers_[--first_followers_[before]] = token; });
}

Vector Trainer::vector_of(Token token) const {
  Vector sum = vectors_[token.word];
  if (token.pair != kNone) add_scaled(sum, vectors_[token.pair], 1);
  return sum;
}

// Starts fetching what will soon be read.
void Trainer::expect(Token token) const {
  for (const uint32_t row : {token.word, token.pair}) {
    for (size_t i = 0; row != kNone && i < kWidth; i += kFloatsInCacheLine) prefetch(&vectors_[row][i]);
  }
}

double Trainer::learn_sentence(const uint16_t* words, size_t size, float rate) {
  // Each token, and then its rivals. They are all drawn first, so that the memory is read side by side.
  std::vector<std::array<Token, 1 + kRivals>> choices(size);
  std::vector<bool> has_rivals(size);
  std::vector<Vector> tokens(size), gradients(size);
  for (uint32_t at = 0, before = kBegin; at < size; ++at) {
    const Token token = choices[at][0] = token_at(words + at);
    const size_t first = first_followers_[before], count = first_followers_[before + 1] - first;
    for (size_t i = 1; i <= kRivals; ++i) choices[at][i] = followers_[first + scramble(++draws_) % count];
    has_rivals[at] = count >= kLeastFollowers;
    before = token.last_row();
  }
  for (size_t at = 0; at < size; ++at) tokens[at] = vector_of(choices[at][0]);

  double total = 0;
  for (size_t at = 0; at < size; ++at) {
    if (at + 1 < size) {
      for (const Token choice : choices[at + 1]) expect(choice);
    }
    if (!has_rivals[at]) continue;
    const Vector sum = context(tokens, at, mixes_);
    const float square = dot(sum, sum) / kWidth;
    Vector gradient{};
    for (auto choice = choices[at].begin(), end = choices[at].end(); choice != end; ++choice) {
      const auto same = [&](Token other) { return other.word == choice->word; };
      if (std::any_of(choices[at].begin(), choice, same)) continue;
      const Vector vector = vector_of(*choice);
      const bool is_right = choice == choices[at].begin();
      const float score = dot(sum, vector), belief = 1 / (1 + kRivals * std::exp(-score));
      const float error = float(std::count_if(choice, end, same)) * belief - is_right;
      if (is_right) total += score;
      if (std::abs(error) < kLeastError) continue;
      add_scaled(gradient, vector, error);
      step(*choice, sum, error, error * error * square, rate);
    }
    Vector for_mixes{};
    add_scaled(for_mixes, gradient, -rate * kMixRate);
    add_scaled(mixes_[0], for_mixes, 1);
    for_context(at, size, [&](size_t token, size_t mix) {
      add_product(gradients[token], gradient, mixes_[mix]);
      add_product(mixes_[mix], for_mixes, tokens[token]);
    });
  }
  for (size_t at = 0; at < size; ++at) step(choices[at][0], gradients[at], 1, dot(gradients[at], gradients[at]) / kWidth, rate);
  return total;
}

// The gradient is `scale` times the one given, and `square` is its mean square.
void Trainer::step(Token token, const Vector& gradient, float scale, float square, float rate) {
  for (const uint32_t row : {token.word, token.pair}) {
    if (row != kNone) add_scaled(vectors_[row], gradient, -rate * scale / std::sqrt(squares_[row] += square));
  }
}

}  // namespace chuviet::topics
