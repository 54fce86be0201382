#include <charconv>
#include <cmath>
#ifdef __APPLE__
#include <stdlib.h>
#include <xlocale.h>
#endif

#include "lm/arpa.h"

namespace chuviet {
namespace {

constexpr float kMissingUnknown = -100;  // as in KenLM
constexpr float kRoundingError = 1e-3f;  // IRSTLM writes log probabilities just above 0

bool parse_whole(std::string_view text, double& value) {
#ifdef __APPLE__  // its from_chars reads no floats before macOS 26
  const std::string ended(text);
  char* end;
  value = strtod_l(ended.c_str(), &end, nullptr);
  return !text.empty() && end == ended.data() + ended.size();
#else
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  return parsed.ptr == text.data() + text.size() && parsed.ec == std::errc();
#endif
}

std::string quoted(std::string_view text) {
  size_t size = std::min<size_t>(text.size(), 60);
  while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;
  return "'" + std::string(text.substr(0, size)) + (size < text.size() ? "…'" : "'");
}

std::string heading(int level) { return "\\" + std::to_string(level + 1) + "-grams:"; }

}  // namespace

void ArpaReader::fail(const std::string& reason) const {
  throw InputError("line " + std::to_string(line_) + ": " + reason);
}

void ArpaReader::feed(std::string_view text) {
  split_lines(
      text,
      [&](std::string_view field) {
        if (fields_.size() < kMaxOrder + 3) fields_.push_back(field);
      },
      [&] {
        if (!fields_.empty()) read_line();
        fields_.clear();
        ++line_;
      });
}

void ArpaReader::read_line() {
  if (place_ == Place::end) return;
  if (place_ == Place::preamble) {
    if (fields_.size() == 1 && fields_[0] == "\\data\\") place_ = Place::header;
  } else if (fields_[0][0] == '\\') {
    read_heading();
  } else if (place_ == Place::header) {
    read_count();
  } else {
    read_ngram();
  }
}

void ArpaReader::read_count() {
  std::string line;
  for (std::string_view field : fields_) line += field;
  const std::string order = std::to_string(promised_.size() + 1), start = "ngram" + order + "=";
  uint64_t count = 0;
  const char* end = line.data() + line.size();
  const auto parsed = std::from_chars(line.data() + std::min(start.size(), line.size()), end, count);
  if (line.rfind(start, 0) != 0 || parsed.ptr != end || parsed.ec == std::errc::invalid_argument) {
    fail("expected 'ngram " + order + "=COUNT', found " + quoted(line));
  }
  if (parsed.ec != std::errc() || count > kMaxLevelSize) fail("the count is above the limit of two billion");
  if (promised_.size() == kMaxOrder) fail("the order is above the limit of 32");
  promised_.push_back(count);
}

void ArpaReader::read_heading() {
  if (promised_.empty()) fail("the header has no 'ngram 1=COUNT' line");
  if (level_ >= 0) end_section();
  const int order = static_cast<int>(promised_.size());
  ++level_;
  // Some writers leave out the heading of an empty section.
  while (level_ > 0 && level_ < order && !promised_[level_] && fields_[0] != heading(level_)) ++level_;
  const std::string expected = level_ < order ? heading(level_) : "\\end\\";
  if (fields_[0] != expected) fail("expected '" + expected + "', found " + quoted(fields_[0]));
  place_ = level_ < order ? Place::section : Place::end;
  seen_ = 0;
}

float ArpaReader::number(std::string_view field) const {
  double value = 0;
  if (!parse_whole(field.substr(field[0] == '+'), value) || !(value < 1e30)) {
    fail("expected a number, found " + quoted(field));
  }
  return value < -1e30 ? -INFINITY : static_cast<float>(value);
}

void ArpaReader::read_ngram() {
  const size_t length = level_ + 1;
  if (fields_.size() != length + 1 && fields_.size() != length + 2) {
    fail("expected a probability, " + std::to_string(length) + " word(s) and perhaps a backoff");
  }
  if (++seen_ > promised_[level_]) {
    fail("the header promises only " + std::to_string(promised_[level_]) + " " + std::to_string(length) + "-grams");
  }
  if (number(fields_[0]) > kRoundingError) fail("a log probability cannot be positive: " + quoted(fields_[0]));
  const float prob = std::min(number(fields_[0]), 0.0f);
  const float backoff = fields_.size() == length + 2 ? number(fields_.back()) : 0;
  if (!level_) {
    // Training keeps a written <UNK> as a word of its own, beside <unk>.
    const WordId id = words_.add(fields_[1]);
    unigrams_.resize(words_.size());
    if (unigrams_[id]) fail(quoted(fields_[1]) + " is listed twice");
    unigrams_[id] = {prob, backoff};
    return;
  }
  WordId words[kMaxOrder];
  for (size_t i = 0; i < length; ++i) {
    words[i] = vocabulary_->find(fields_[i + 1]);
    if (words[i] == kNone && fields_[i + 1] == "<UNK>") words[i] = kUnknown;
    if (words[i] == kNone) fail(quoted(fields_[i + 1]) + " is not among the 1-grams");
  }
  builder_->add(level_, words, prob, backoff);
}

void ArpaReader::end_section() {
  if (seen_ != promised_[level_]) {
    fail("the header promises " + std::to_string(promised_[level_]) + " " + std::to_string(level_ + 1) +
         "-grams, but there are " + std::to_string(seen_));
  }
  if (!level_) end_unigrams();
  std::string repeated;
  for (WordId id : builder_->sort(level_)) repeated.append(vocabulary_->word(id)) += ' ';
  if (repeated.empty()) return;
  repeated.pop_back();
  fail("the section that ends here lists " + quoted(repeated) + " twice");
}

void ArpaReader::end_unigrams() {
  for (WordId marker : {kBegin, kEnd}) {
    if (!unigrams_[marker]) fail("the 1-grams lack " + std::string(words_.word(marker)) + ", so sentences cannot be scored");
  }
  if (!unigrams_[kUnknown]) {
    const WordId capitals = words_.find("<UNK>");
    unigrams_[kUnknown] = capitals == kNone ? std::pair(kMissingUnknown, 0.0f) : *unigrams_[capitals];
    if (capitals != kNone) {
      Vocabulary others;
      for (WordId id = kMarkers; id < words_.size(); ++id) {
        if (id != capitals) others.add(words_.word(id));
      }
      words_ = std::move(others);
      unigrams_.erase(unigrams_.begin() + capitals);
    }
  }
  std::vector<WordId> new_ids;
  vocabulary_ = std::make_shared<Vocabulary>(in_search_order(words_, new_ids));
  builder_.emplace(vocabulary_, static_cast<int>(promised_.size()));
  for (WordId id = 0; id < words_.size(); ++id) builder_->add(0, &new_ids[id], unigrams_[id]->first, unigrams_[id]->second);
}

Tables ArpaReader::finish(int threads) {
  line_ = std::max<uint64_t>(line_ - 1, 1);
  if (place_ == Place::preamble) throw InputError("not a chuviet model, and not ARPA either: it has no \\data\\ line");
  if (place_ != Place::end) fail("the file ends before \\end\\, so it is truncated");
  return builder_->build(threads);
}

}  // namespace chuviet
