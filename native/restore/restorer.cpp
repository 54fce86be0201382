#include "restore/restorer.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>
#include <stdexcept>
#include <tuple>
#include <unordered_set>

#include "restore/chooser.h"

namespace chuviet {
namespace {

// The search for a choice's rivals: its least width, and how far behind (log10) it looks once the scores have
// their sharpness. A confidence cannot show a doubt smaller than that. Neither is tuned.
constexpr size_t kRivalsBeam = 32;
constexpr float kRivalsReach = 4.75f;

// The best ways to write a text whose sentences are restored independently.
class Alternatives {
 public:
  struct Version {
    std::string text;
    double score;  // log10 probability
  };

  explicit Alternatives(size_t count) : count_(count) {}

  // The sentence's versions, best first, for the bytes of the restored text from `begin`.
  void add_sentence(size_t begin, const std::vector<Version>& versions) {
    std::priority_queue<std::tuple<double, size_t, size_t>> pairs;  // score, earlier choice, version
    for (size_t i = 0; i < choices_.size(); ++i) pairs.emplace(choices_[i].score + versions[0].score, i, 0);
    std::vector<Choice> extended;
    while (extended.size() < count_ && !pairs.empty()) {
      const auto [score, earlier, version] = pairs.top();
      pairs.pop();
      Choice choice{score, choices_[earlier].last_change};
      if (version) {
        changes_.push_back({begin, begin + versions[0].text.size(), versions[version].text, choice.last_change});
        choice.last_change = changes_.size() - 1;
      }
      extended.push_back(choice);
      if (version + 1 < versions.size()) {
        pairs.emplace(choices_[earlier].score + versions[version + 1].score, earlier, version + 1);
      }
    }
    choices_ = std::move(extended);
  }

  std::vector<std::pair<std::string, double>> of(const std::string& restored) const {
    std::vector<std::pair<std::string, double>> texts;
    for (const Choice& choice : choices_) {
      std::string text = restored;
      for (size_t at = choice.last_change; at != kNone; at = changes_[at].earlier) {
        text.replace(changes_[at].begin, changes_[at].end - changes_[at].begin, changes_[at].text);
      }
      texts.emplace_back(std::move(text), std::min(std::pow(10.0, choice.score), 1.0));
    }
    return texts;
  }

 private:
  struct Change {
    size_t begin, end;
    std::string text;
    size_t earlier;
  };
  struct Choice {
    double score;
    size_t last_change;
  };

  size_t count_;
  std::vector<Change> changes_;
  std::vector<Choice> choices_{{0, kNone}};
};

// Turns rising byte offsets into code points.
class CodePoints {
 public:
  explicit CodePoints(std::string_view text) : text_(text) {}

  size_t at(size_t byte) {
    count_ += count_chars(text_.substr(counted_, byte - counted_));
    counted_ = byte;
    return count_;
  }

 private:
  std::string_view text_;
  size_t counted_ = 0, count_ = 0;
};

std::string text_of(const Sentence& sentence, const Edit& edit) {
  std::string text;
  write_edit(sentence.text, edit, sentence.decomposed, text);
  return text;
}

// Appends the text from `copied` to the end of the edit, and moves `copied` there.
void apply(const Sentence& sentence, const Edit& edit, size_t& copied, std::string& out) {
  out.append(sentence.text, copied, edit.begin - copied);
  write_edit(sentence.text, edit, sentence.decomposed, out);
  copied = edit.end;
}

void write_path(const Chooser& chooser, const Path& path, size_t& copied, std::string& out) {
  for (const uint32_t arc : path.arcs) {
    const Edit& edit = chooser.lattice().edits()[arc];
    if (edit.changes()) apply(chooser.sentence(), edit, copied, out);
  }
}

bool same_result(const Sentence& sentence, const Edit& one, const Edit& other) {
  if (one.end != other.end) return false;
  if (one.text || other.text || one.kind != other.kind) return text_of(sentence, one) == text_of(sentence, other);
  return one.marks && other.marks ? *one.marks == *other.marks : one.marks == other.marks;
}

// An edit's confidence is the share of all paths that write the same in the same span, by whatever arc.
void add_syllables(const Chooser& chooser, const std::vector<double>& posteriors, CodePoints& offsets,
                   std::vector<RestoredSyllable>& syllables) {
  const std::vector<Edit>& edits = chooser.lattice().edits();
  std::vector<uint32_t> arcs(edits.size());
  std::iota(arcs.begin(), arcs.end(), 0);
  const auto earlier = [&](uint32_t left, uint32_t right) { return edits[left].begin < edits[right].begin; };
  if (!std::is_sorted(arcs.begin(), arcs.end(), earlier)) std::stable_sort(arcs.begin(), arcs.end(), earlier);
  for (const uint32_t chosen : chooser.best().arcs) {
    const Edit& edit = edits[chosen];
    if (!edit.kind) continue;
    double confidence = 0;
    for (auto [rival, end] = std::equal_range(arcs.begin(), arcs.end(), chosen, earlier); rival != end; ++rival) {
      if (same_result(chooser.sentence(), edit, edits[*rival])) confidence += posteriors[*rival];
    }
    syllables.push_back({offsets.at(edit.begin), offsets.at(edit.end), text_of(chooser.sentence(), edit), std::min(confidence, 1.0)});
  }
}

}  // namespace

std::string Restorer::settle_tokens(std::string_view text, const SearchOptions& search) const {
  std::string out;
  size_t copied = 0;
  for (Chooser chooser(*this, text, search); chooser.next_tokens();) {
    for (const uint32_t arc : chooser.best().arcs) {
      const Edit& edit = chooser.lattice().edits()[arc];
      if (edit.text) apply(chooser.sentence(), edit, copied, out);
    }
  }
  out.append(text, copied);
  return out;
}

std::vector<TokenEdit> Restorer::token_edits(std::string_view text, const SearchOptions& search) const {
  std::vector<TokenEdit> edits;
  CodePoints offsets(text);
  for (Chooser chooser(*this, text, search); chooser.next_tokens();) {
    for (const uint32_t arc : chooser.best().arcs) {
      const Edit& edit = chooser.lattice().edits()[arc];
      if (edit.text) edits.push_back({offsets.at(edit.begin), offsets.at(edit.end), *edit.text, edit.kind});
    }
  }
  return edits;
}

std::string Restorer::restore(std::string_view text, const SearchOptions& search) const {
  std::string out;
  out.reserve(text.size() + text.size() / 2);
  size_t copied = 0;
  for (Chooser chooser(*this, text, search); chooser.next_marks();) write_path(chooser, chooser.best(), copied, out);
  out.append(text, copied);
  return out;
}

void Restorer::mark_words(std::string_view text, std::vector<Token>& tokens, const SearchOptions& search) const {
  if (network) throw std::logic_error("a network cannot score tokens that it has not read");
  auto token = tokens.begin();
  for (Chooser chooser(*this, text, search, &tokens); chooser.next_marks();) {
    for (const uint32_t arc : chooser.best().arcs) {
      const Edit& edit = chooser.lattice().edits()[arc];
      if (!edit.marks) continue;
      while (token->end <= edit.begin) ++token;
      if (token->begin == edit.begin && token->end == edit.end) token->word = edit.marks->on(token->word);
    }
  }
}

Analysis Restorer::analyse(std::string_view text, const SearchOptions& search, size_t count) const {
  // The choice is that of restore(); a wider search then finds its rivals.
  SearchOptions wide = search;
  wide.beam = std::max({search.beam, count, kRivalsBeam});
  const float reach = count > 1 ? std::numeric_limits<float>::infinity() : kRivalsReach / weights.sharpness;
  wide.threshold = std::max(search.threshold, reach);

  Analysis analysis;
  Alternatives alternatives(count);
  Decoder decoder(model);
  Trellis trellis;
  std::vector<double> posteriors;
  size_t copied = 0;
  CodePoints offsets(text);
  for (Chooser chooser(*this, text, search); chooser.next_marks();) {
    chooser.price_rivals();
    const std::vector<Token>& tokens = chooser.sentence().tokens;
    const Path& best = chooser.best();
    decoder.decode(chooser.lattice().words(), wide, &trellis);
    for (Trellis::Edge& edge : trellis.edges) edge.score *= weights.sharpness;
    const double total = trellis.posteriors(posteriors);
    add_syllables(chooser, posteriors, offsets, analysis.syllables);

    std::vector<Alternatives::Version> versions;
    std::unordered_set<std::string> seen;
    const double best_score = best.score * weights.sharpness;
    const auto add_version = [&](const Path& path, double score) {
      std::string version;
      size_t at = tokens.front().begin;
      write_path(chooser, path, at, version);
      version.append(text, at, tokens.back().end - at);
      // Capped, so that the choice stays first even where the wider search found better.
      if (seen.insert(version).second) versions.push_back({version, std::min(score, best_score) - total});
    };
    add_version(best, best_score);
    // A vocabulary with "Việt" and "việt" has several paths for one text, so ask for spares.
    for (size_t paths = count; count > 1 && versions.size() < count && paths <= 64 * count; paths *= 4) {
      const std::vector<Path> found = trellis.best_paths(paths);
      for (const Path& path : found) add_version(path, path.score);
      if (found.size() < paths) break;
    }
    for (size_t i = 1; i < versions.size(); ++i) versions[i].score = std::min(versions[i].score, versions[0].score - 1e-9);
    analysis.text.append(text, copied, tokens.front().begin - copied);
    alternatives.add_sentence(analysis.text.size(), versions);
    analysis.text += versions[0].text;
    copied = tokens.back().end;
  }
  analysis.text.append(text, copied);
  analysis.alternatives = alternatives.of(analysis.text);
  return analysis;
}

}  // namespace chuviet
