#include "restore/sentence.h"

#include <cmath>

namespace chuviet {
namespace {

constexpr size_t kMaxTokens = 512;  // a longer sentence is cut, so time and memory stay linear
// One borrowed word is no evidence that its neighbours are English.
constexpr float kMaxEnglishOdds = 2.5f;
// Shares of the cost of changing language: at the start of a sentence, and beside punctuation.
constexpr float kAtStart = 0.3f, kAtBreak = 0.7f;
constexpr float kForbidden = std::numeric_limits<float>::infinity();

bool is_word(const Token& token) { return token.kind == TokenKind::word; }
bool in_capitals(const Token& token) {
  return is_word(token) && token.word.letters[0].upper && token.word.letters[token.word.size - 1].upper;
}

// Shortens each run of one letter, if the word ends in such a run or has one of three letters.
bool unstretch(const Word& word, Word& plain) {
  bool stretched = false;
  for (int i = 0, run = 0; i < word.size; ++i) {
    run = i && word.letters[i].base == word.letters[i - 1].base ? run + 1 : 1;
    if (run == 1) plain.letters[plain.size++] = word.letters[i];
    stretched |= run == 3 || (run == 2 && i + 1 == word.size && word.letters[i].vowel());
  }
  return stretched;
}

// log10 of the chance that a writer who drops marks at some unknown rate dropped just these.
double log_beta(size_t dropped, size_t kept) {
  double odds = 0;
  for (size_t i = 1; i <= dropped; ++i) odds += std::log10(double(i) / double(kept + i));
  return odds - std::log10(double(dropped + kept + 1));
}

}  // namespace

SentenceRestorer::SentenceRestorer(const Restorer& restorer, std::string_view text, const SearchOptions& search)
    : restorer_(restorer), text_(text), search_(search),
      unknown_score_(std::min(0.0f, restorer.weights.unknown_word - restorer.model.prob(0, kUnknown))),
      reader_(text, kMaxTokens, SentenceReader::Escapes::skipped), decoder_(restorer.model) {
  if (restorer.network) opinions_.emplace(restorer.network, text, kMaxTokens);
}

bool SentenceRestorer::next() {
  if (!reader_.next(tokens_)) return false;
  read_words();
  if (!restorer_.phrases.empty()) find_phrases();
  if (opinions_) network_scores_ = opinions_->next(readings_.size());
  choose();
  if (restorer_.knows_english && find_english()) choose();
  return true;
}

void SentenceRestorer::choose() {
  if (marked_words_) weigh_changes();
  else decode(0);
}

void SentenceRestorer::read_words() {
  readings_.resize(modelled_size(text_, tokens_));
  marked_words_ = 0;
  decomposed_ = false;
  bool first_capital = false, later_capital = false, after_word = false;
  for (size_t i = 0; i < readings_.size(); ++i) {
    const Token& token = tokens_[i];
    Reading& reading = readings_[i] = {};
    if (is_word(token)) {
      reading.spelling = &restorer_.lexicon.find(token.word);
      if (Word plain; !reading.spelling->key && unstretch(token.word, plain)) {
        reading.stretched = true;
        reading.spelling = &restorer_.lexicon.find(plain);
      }
      if (token.end - token.begin != size_t(token.word.size)) {
        reading.typed = Marks(token.word);
        ++marked_words_;
        decomposed_ |= token.in(text_).find('\xCC') != text_.npos;  // combining marks start with this byte
      }
      const bool capital = token.word.letters[0].upper;
      (after_word ? later_capital : first_capital) |= capital;
      const bool shouted = in_capitals(token) && ((i && in_capitals(tokens_[i - 1])) ||
                                                  (i + 1 < tokens_.size() && in_capitals(tokens_[i + 1])));
      if (!after_word || shouted) reading.letter_case = kNoEvidence;
      else if (!capital) reading.letter_case = kLowerAmongCapitals;
      else reading.letter_case = in_capitals(token) && token.word.size > 1 ? kAllCapitals : kCapitalised;
    }
    marked_words_ += token.escaped;
    // After a quote, colon or dash, a capital may just start a sentence.
    after_word = token.kind < TokenKind::punctuation ? i || is_word(token) : text_[token.begin] == ',';
  }
  const bool any_lower = std::any_of(tokens_.begin(), tokens_.end(), [](const Token& token) {
    return is_word(token) && !token.word.letters[token.word.size - 1].upper;
  });
  for (Reading& reading : readings_) {
    if (!any_lower) reading.letter_case = kNoEvidence;
    if (reading.letter_case != kLowerAmongCapitals || later_capital) continue;
    reading.letter_case = first_capital ? kLowerAfterFirst : kNoEvidence;
  }
}

// Viterbi over two states, Vietnamese and English. `lead` is how far the English one is ahead.
// A word that gained marks must be likelier with them, in its context, than it is in English.
// Returns whether any such word is English after all.
bool SentenceRestorer::find_english() {
  enum { kEntered = 1, kLeft = 2 };
  const RestorerWeights& weights = restorer_.weights;
  switches_.assign(readings_.size(), 0);
  float lead = -weights.english_switch * kAtStart;
  for (size_t i = 0; i < readings_.size(); ++i) {
    const Reading& reading = readings_[i];
    const bool at_break = !reading.spelling || (i && !readings_[i - 1].spelling);
    const float cost = weights.english_switch * (at_break ? kAtBreak : 1);
    switches_[i] = (lead < -cost ? kEntered : 0) | (lead > cost ? kLeft : 0);
    lead = std::clamp(lead, -cost, cost);
    if (reading.typed.any()) {
      lead = -kForbidden;
    } else if (reading.spelling) {
      const uint32_t option = best_.options[i];
      const float vietnamese = marks_[option] ? best_.steps[i] - lattice_.scores[option] : reading.spelling->vietnamese;
      lead += std::min(reading.spelling->english - vietnamese, kMaxEnglishOdds) - weights.english_bias;
    }
  }
  bool english = lead > 0, mistaken = false;
  for (size_t i = readings_.size(); i--;) {
    readings_[i].english = english;
    mistaken |= english && marks_[best_.options[i]];
    english = english ? !(switches_[i] & kEntered) : (switches_[i] & kLeft) != 0;
  }
  return mistaken;
}

void SentenceRestorer::find_phrases() {
  for (size_t i = 0; i < readings_.size();) {
    const auto* phrase = restorer_.phrases.longest(text_, &tokens_[i], tokens_.data() + tokens_.size());
    if (!phrase) ++i;
    else for (size_t part = 0; part < phrase->size() && i < readings_.size(); ++part) readings_[i++].listed = &(*phrase)[part];
  }
}

void SentenceRestorer::add_option(WordId word, float score, const Marks* marks) {
  lattice_.add(word, score);
  marks_.push_back(marks);
}

void SentenceRestorer::add_word(size_t position, float change_cost) {
  static constexpr float kNoOpinion[Marks::kClasses] = {};
  const Reading& reading = readings_[position];
  const Word& word = tokens_[position].word;
  const Range candidates = reading.spelling->candidates;
  const float* opinion = network_scores_ ? network_scores_ + position * Marks::kClasses : kNoOpinion;
  const bool untouchable = word.letter_case() == Case::mixed || word.size > Marks::kMaxLetters ||
                           (reading.typed.tone && reading.typed.tone_position < 0);
  const bool frozen = untouchable || reading.english || reading.listed || change_cost == kForbidden;
  // The marks that the word has unless a candidate adds more.
  const Marks* given = reading.listed && !untouchable && !(*reading.listed == reading.typed) ? reading.listed : nullptr;
  const Marks& least = given ? *given : reading.typed;
  const size_t first = marks_.size();
  bool is_known = false;
  for (uint32_t index = candidates.begin; index < candidates.end; ++index) {
    const Candidate& candidate = restorer_.lexicon.candidate(index);
    const float score = candidate.case_scores[reading.letter_case] + opinion[candidate.mark_class];
    if (reading.stretched) {  // it stays as typed, but its neighbours see the word that it stands for
      add_option(candidate.word, score, nullptr);
    } else if (candidate.marks == least) {
      add_option(candidate.word, score, given);
      is_known = true;
    } else if (!frozen && candidate.marks.includes(least) &&
               (!candidate.abbreviation || (word.letters[0].upper && word.size > 1))) {
      add_option(candidate.word, score - change_cost, &candidate.marks);
    }
  }
  if (is_known || (reading.spelling->common && marks_.size() > first && !least.any())) return;
  // The word may be right as typed, and only unknown. <unk> has the lowest id, so it goes first.
  add_option(kUnknown, unknown_score_ + opinion[least.mark_class()], given);
  std::rotate(lattice_.words.begin() + first, lattice_.words.end() - 1, lattice_.words.end());
  std::rotate(lattice_.scores.begin() + first, lattice_.scores.end() - 1, lattice_.scores.end());
  std::rotate(marks_.begin() + first, marks_.end() - 1, marks_.end());
}

void SentenceRestorer::fill_lattice(float change_cost) {
  lattice_.clear();
  marks_.clear();
  for (size_t i = 0; i < readings_.size(); ++i) {
    if (readings_[i].spelling) add_word(i, change_cost);
    else add_option(restorer_.model.vocabulary().id(token_key(text_, tokens_[i])), 0, nullptr);
    lattice_.end_position();
  }
}

void SentenceRestorer::decode(float change_cost) {
  fill_lattice(change_cost);
  best_ = decoder_.decode(lattice_, search_);
}

// A sentence with marks is either finished or typed by someone who drops some. Changes are made
// only if they make it enough likelier to pay for the second explanation.
void SentenceRestorer::weigh_changes() {
  constexpr float kFirstCost = 0.2f;
  decode(kFirstCost);
  size_t dropped = 0, kept = 0;
  for (size_t i = 0; i < readings_.size(); ++i) {
    if (marks_[best_.options[i]] && !readings_[i].listed) ++dropped;
    else kept += readings_[i].typed.any() || tokens_[i].escaped;
  }
  if (!dropped) return;
  const double changed = best_.score + kFirstCost * double(dropped);
  decode(kForbidden);
  if (changed - best_.score + log_beta(dropped, kept) < restorer_.weights.accented_margin) return;
  // The fewer were dropped, the likelier it is that any other bare word is meant.
  decode(kFirstCost + 2 * std::max(0.0f, std::log10(float(kept + 1) / float(2 * dropped))));
}

bool SentenceRestorer::same_text(uint32_t option, uint32_t other) const {
  return marks_[option] && marks_[other] ? *marks_[option] == *marks_[other] : marks_[option] == marks_[other];
}

void SentenceRestorer::write_word(size_t position, uint32_t option, std::string& out) const {
  const Token& token = tokens_[position];
  const Marks* marks = marks_[option];
  if (!marks) return void(out += token.in(text_));
  const int tone_position = readings_[position].typed.tone ? readings_[position].typed.tone_position : marks->tone_position;
  const bool ascii = !readings_[position].typed.any();
  size_t at = token.begin;
  for (int i = 0; i < token.word.size; ++i) {
    const size_t start = at;
    if (ascii) ++at;
    else read_letter(text_, at);
    const Letter typed = token.word.letters[i];
    const Letter letter{typed.base, uint8_t(marks->shapes >> 4 * i & 15), i == tone_position ? marks->tone : uint8_t{0},
                        typed.upper};
    if (letter.shape != typed.shape || letter.tone != typed.tone) append_letter(out, letter, decomposed_);
    else if (ascii) out += text_[start];
    else out.append(text_, start, at - start);
  }
}

void SentenceRestorer::write(const Path& path, size_t& copied, std::string& out) const {
  for (size_t i = 0; i < path.options.size(); ++i) {
    if (!marks_[path.options[i]]) continue;
    out.append(text_, copied, tokens_[i].begin - copied);
    write_word(i, path.options[i], out);
    copied = tokens_[i].end;
  }
}

}  // namespace chuviet
