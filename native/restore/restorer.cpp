#include "restore/restorer.h"

#include <cmath>
#include <queue>
#include <tuple>
#include <unordered_set>

#include "restore/sentence.h"

namespace chuviet {
namespace {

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

}  // namespace

std::string Restorer::restore(std::string_view text, const SearchOptions& search) const {
  std::string out;
  out.reserve(text.size() + text.size() / 2);
  size_t copied = 0;
  for (SentenceRestorer sentence(*this, text, search); sentence.next();) sentence.write(sentence.best(), copied, out);
  out.append(text, copied);
  return out;
}

Analysis Restorer::analyse(std::string_view text, const SearchOptions& search, size_t count) const {
  // The choice is that of restore(); a wider search then finds its rivals.
  SearchOptions wide = search;
  wide.beam = std::max({search.beam, count, size_t{32}});
  wide.threshold = count > 1 ? std::numeric_limits<float>::infinity() : search.threshold + 2;

  Analysis analysis;
  Alternatives alternatives(count);
  Decoder decoder(model);
  Trellis trellis;
  std::vector<double> posteriors;
  size_t copied = 0, counted = 0, characters = 0;
  const auto offset = [&](size_t byte) {
    characters += count_chars(text.substr(counted, byte - counted));
    counted = byte;
    return characters;
  };
  for (SentenceRestorer sentence(*this, text, search); sentence.next();) {
    const std::vector<Token>& tokens = sentence.tokens();
    const Lattice& lattice = sentence.lattice();
    const Path& best = sentence.best();
    decoder.decode(lattice, wide, &trellis);
    for (Trellis::Edge& edge : trellis.edges) edge.score *= weights.sharpness;
    const double total = trellis.posteriors(posteriors);
    for (size_t i = 0; i < best.options.size(); ++i) {
      if (tokens[i].kind != TokenKind::word) continue;
      RestoredSyllable syllable{offset(tokens[i].begin), offset(tokens[i].end), {}, 0};
      sentence.write_word(i, best.options[i], syllable.text);
      for (uint32_t option = lattice.starts[i]; option < lattice.starts[i + 1]; ++option) {
        if (sentence.same_text(option, best.options[i])) syllable.confidence += posteriors[option];
      }
      syllable.confidence = std::min(syllable.confidence, 1.0);
      analysis.syllables.push_back(std::move(syllable));
    }

    std::vector<Alternatives::Version> versions;
    std::unordered_set<std::string> seen;
    const double best_score = best.score * weights.sharpness;
    const auto add_version = [&](const Path& path, double score) {
      std::string version;
      size_t at = tokens.front().begin;
      sentence.write(path, at, version);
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
