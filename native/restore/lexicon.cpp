#include "restore/lexicon.h"

#include <charconv>
#include <cmath>

namespace chuviet {
namespace {

// Fixed values, like the floors in score_cases(): no recipe tunes them, and the weights were tuned with them in place.
// Log frequencies for a word that one language's counts lack.
constexpr float kUnseenInEnglish = -6.5f, kUnseenInVietnamese = -7.5f;
constexpr double kCommon = 1e-4;  // the frequency that makes a spelling `common`

bool has_vowel(const Word& word) {
  return std::any_of(word.letters, word.letters + word.size, [](Letter letter) { return letter.vowel(); });
}

// Đắk, Kạn and ôtô are no regular syllables, but unlike café they have marks that say Vietnamese.
bool looks_vietnamese(const Word& word, const Marks& marks) {
  if (marks.tone && marks.tone_position < 0) return false;
  return !marks.any() || marks.shapes || marks.tone == kHook || marks.tone == kDot || word.syllable();
}

void score_cases(Candidate& candidate, float capitalised, float capitals, float weight) {
  const float lower = 1 - capitalised - capitals;
  // The floors are how often writers stray from a word's usual case.
  const auto score = [&](float share, float floor) { return weight * std::log10(std::max(floor, std::min(share + floor, 2.f))); };
  candidate.case_scores[kNoEvidence] = 0;
  candidate.case_scores[kLowerAmongCapitals] = score(lower, 0.005f);
  candidate.case_scores[kLowerAfterFirst] = score(lower, 0.1f);
  candidate.case_scores[kCapitalised] = score(capitalised, 0.002f);
  candidate.case_scores[kAllCapitals] = score(capitals, 0.0003f);
}

}  // namespace

Marks::Marks(const Word& word) {
  for (int i = 0; i < word.size; ++i) {
    if (i < kMaxLetters) shapes |= uint64_t{word.letters[i].shape} << 4 * i;
    if (!word.letters[i].tone) continue;
    tone_position = static_cast<int8_t>(tone ? -1 : i);
    tone = word.letters[i].tone;
  }
}

int Marks::mark_class() const {
  int stroke = 0, shape = kPlain;
  for (uint64_t rest = shapes; rest; rest >>= 4) {
    if ((rest & 15) == kStroke) stroke = 1;
    else if (rest & 15) shape = rest & 15;
  }
  return (stroke * 4 + shape) * 6 + tone;
}

Word Marks::on(Word word) const {
  for (int i = 0; i < std::min(word.size, kMaxLetters); ++i) {
    word.letters[i].shape = shapes >> 4 * i & 15;
    word.letters[i].tone = i == tone_position ? tone : uint8_t{kLevel};
  }
  return word;
}

Word Lexicon::word_of(uint64_t key) {
  Word word;
  for (; key; key >>= 5) word.letters[word.size++].base = char('a' - 1 + (key & 31));
  std::reverse(word.letters, word.letters + word.size);
  return word;
}

Lexicon::Lexicon(const Model& model, WordFacts facts, float case_weight) {
  const bool has_shares = facts.case_shares.size() == size_t{model.size(0)} * 8;
  std::vector<std::pair<uint64_t, Candidate>> keyed;
  Word word;
  for (WordId id = kMarkers; id < model.size(0); ++id) {
    if (!word.parse(model.vocabulary().word(id)) || !key_of(word)) continue;
    const Case own_case = word.letter_case();
    word.fold();
    const Marks marks(word);
    Candidate candidate{id, false, uint8_t(marks.mark_class()), marks, {}};
    if (!looks_vietnamese(word, candidate.marks)) continue;
    candidate.abbreviation = candidate.marks.any() && !has_vowel(word);
    const char* shares = has_shares ? &facts.case_shares[size_t{id} * 8] : nullptr;
    score_cases(candidate, shares ? load<float>(shares) : own_case == Case::title,
                shares ? load<float>(shares + 4) : own_case == Case::upper, case_weight);
    keyed.emplace_back(key_of(word), candidate);
  }
  std::stable_sort(keyed.begin(), keyed.end(), [](auto& left, auto& right) { return left.first < right.first; });

  const size_t english_words = std::count(facts.english.begin(), facts.english.end(), '\n') + 1;
  shift_ = 64 - bit_width((keyed.size() + english_words) * 3 / 2);
  table_.assign(size_t{1} << (64 - shift_), {0, {}, false, false, kUnseenInEnglish, kUnseenInVietnamese});
  for (size_t first = 0, end = 0; first < keyed.size(); first = end) {
    double frequency = std::pow(10.0, kUnseenInVietnamese);
    for (; end < keyed.size() && keyed[end].first == keyed[first].first; ++end) {
      candidates_.push_back(keyed[end].second);
      frequency += std::pow(10.0, model.prob(0, keyed[end].second.word));
    }
    table_[locate(keyed[first].first)] = {keyed[first].first, {uint32_t(first), uint32_t(end)}, frequency > kCommon,
                                          false, kUnseenInEnglish, static_cast<float>(std::log10(frequency))};
  }

  std::vector<std::string_view> fields;
  split_lines(
      facts.english, [&](std::string_view field) { fields.push_back(field); },
      [&] {
        int thousandths = 0;
        if (fields.size() == 2 && word.parse(fields[0]) && key_of(word)) {
          std::from_chars(fields[1].data(), fields[1].data() + fields[1].size(), thousandths);
          Spelling& spelling = table_[locate(key_of(word))];
          spelling.key = key_of(word);
          spelling.in_english = true;
          spelling.english = float(thousandths) / 1000;
        }
        fields.clear();
      });
}

}  // namespace chuviet
