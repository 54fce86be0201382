#include "repair/evidence.h"

#include <algorithm>
#include <cmath>

namespace chuviet {
namespace {

// Four kinds of writer, by the share of words whose marks they leave off, and how common each kind is.
// These and the next line are fixed values: the weights were tuned with them in place.
constexpr size_t kWriters = 4;
constexpr double kDropRates[kWriters] = {3e-4, 0.03, 0.4, 0.98};
constexpr double kEditedWriters[kWriters] = {0.97, 0.005, 0.005, 0.02},
                 kInformalWriters[kWriters] = {0.5, 0.35, 0.07, 0.08};
constexpr float kIntoEnglish = 0.005f, kStaysEnglish = 0.6f, kMaxEnglishOdds = 2.5f;
// The fit of a word in news. A sentence is taken to have a few such words more, as a short one says little.
constexpr float kUsualFit = 2.4f;
constexpr size_t kUsualTokens = 4;

float power(float exponent) { return std::exp(exponent * 2.302585f); }
bool is_word(const Token& token) { return token.kind == TokenKind::word; }
bool is_lone_letter(const Token& token) { return is_word(token) && token.word.size == 1; }
bool has_capital(const Token& token) { return is_word(token) && token.word.letters[0].upper; }
bool among(char byte, std::string_view bytes) { return bytes.find(byte) != bytes.npos; }

// The first consonants of a name, as in Ng Văn An or K Brôi.
bool is_initial(const Token& token) {
  static constexpr std::string_view kOnsets[] = {"ch", "kh", "ng", "nh", "ph", "th", "tr"};
  const Word& word = token.word;
  if (!has_capital(token) || word.size > 2) return false;
  if (word.size == 1) return !word.letters[0].vowel();
  return std::count(std::begin(kOnsets), std::end(kOnsets), word.bare());
}

bool is_unit(std::string_view word) {
  return (word.size() == 1 && among(word[0] | 0x20, "cdghklmpstvwx")) || word == "đ" || word == "kg" || word == "tr" ||
         word == "ph" || word == "ms" || word == "cc" || word == "cl" || word == "dm";
}

bool is_tag(const Sentence& sentence, size_t i) {
  const std::string_view text = sentence.tokens[i].in(sentence.text);
  return text.front() == '<' && text.back() == '>';
}

// As in "Đc: 12 Lê Lợi", where it stands for something else than it does in a sentence.
bool is_label(const Sentence& sentence, size_t i) {
  const std::vector<Token>& tokens = sentence.tokens;
  return (!i || !is_word(tokens[i - 1])) && i + 1 < tokens.size() && tokens[i].end == tokens[i + 1].begin &&
         tokens[i + 1].in(sentence.text) == ":";
}

// Looks past a full stop, which may have been taken for the end of the sentence.
bool precedes_capital(const Sentence& sentence, size_t i) {
  size_t at = sentence.tokens[i].end;
  const auto skip = [&](char sign) { at += at < sentence.text.size() && sentence.text[at] == sign; };
  skip('.');
  skip(' ');
  return at < sentence.text.size() && read_letter(sentence.text, at).upper;
}

bool is_attached(const Sentence& sentence, size_t i) {
  const std::vector<Token>& tokens = sentence.tokens;
  const Token& token = tokens[i];
  const auto byte = [&](size_t at) { return at < sentence.text.size() ? sentence.text[at] : ' '; };
  const char before = byte(token.begin - 1), after = byte(token.end);
  if (among(before, "_/\\@#=+*&$^|<") || among(after, "_/\\@*&$^|")) return true;
  const auto is_text = [&](size_t at) { return tokens[at].kind < TokenKind::punctuation && !is_tag(sentence, at); };
  const auto touches_word = [&](size_t first) {
    return first + 1 < tokens.size() && tokens[first].end == tokens[first + 1].begin && is_text(first) &&
           is_text(first + 1);
  };
  if ((i && touches_word(i - 1)) || touches_word(i)) return true;
  if (among(after, "=+") && is_ascii_alnum(byte(token.end + 1))) return true;
  const bool joined_before =
      i > 1 && tokens[i - 2].end + 1 == token.begin && tokens[i - 2].kind < TokenKind::punctuation;
  const bool joined_after =
      i + 2 < tokens.size() && token.end + 1 == tokens[i + 2].begin && tokens[i + 2].kind < TokenKind::punctuation;
  if ((joined_before && among(before, "-'")) || (joined_after && among(after, "-'"))) return true;
  if (!is_word(token)) return false;
  if (i && tokens[i - 1].kind == TokenKind::number && is_unit(token.in(sentence.text))) return true;
  if (token.word.size > 1) return false;
  const std::string_view previous = i ? tokens[i - 1].in(sentence.text) : "";
  if (previous == "size" || previous == "sz" || previous == "cỡ" || previous == "chữ") return true;
  if ((joined_before && is_lone_letter(tokens[i - 2])) || (joined_after && is_lone_letter(tokens[i + 2])))
    return true;  // v.v
  return among(before, ":;([\"'") ? !among(before, "(\"") || among(after, ")\"") : !i && among(after, ").:");
}

}  // namespace

void Evidence::read(const Sentence& sentence, Style style, const std::vector<Span>& settled) {
  informal = style.informal;
  chat = std::log10(informal * informal + (1 - informal * informal) * power(-known.weights.edited_chat));
  error = std::log10(informal + (1 - informal) * power(-known.weights.edited_error));
  tokens_.assign(sentence.size(), {});
  find_roles(sentence);
  find_kept(sentence, settled);
  weigh_dropping(sentence);
  weigh_fit(sentence, style.literary);
  weigh_english(sentence);
}

void Evidence::find_roles(const Sentence& sentence) {
  const std::vector<Token>& tokens = sentence.tokens;
  size_t words = 0, in_capitals = 0;
  bool has_chat = false;
  for (const Token& token : tokens) {
    const Form* form = is_word(token) && token.word.size > 1 ? known.spellings.form(token.word) : nullptr;
    has_chat |= form && form->chat && !form->acronym && !token.word.syllable();
    words += is_word(token);
    in_capitals += has_capital(token) && token.word.letters[token.word.size - 1].upper;
  }
  bool has_formula = false;
  for (size_t i = 1; i + 1 < tokens.size(); ++i) {
    has_formula |=
        is_lone_letter(tokens[i - 1]) && tokens[i].in(sentence.text) == "=" && tokens[i + 1].kind < TokenKind::url;
  }
  shouted = words > 2 && in_capitals == words;
  for (size_t i = 0; i < tokens_.size(); ++i) {
    const Token& token = tokens[i];
    Role& role = tokens_[i].role;
    if (is_word(token)) {
      tokens_[i].form = known.spellings.form(token.word);
      for_each_candidate(sentence.lexicon, token.word, [&](const Candidate& candidate) {
        if (candidate.marks == sentence.readings[i].typed) tokens_[i].word = candidate.word;
      });
    }
    const Form* form = tokens_[i].form;
    const bool is_abbreviation = form && !token.word.syllable();
    if (is_attached(sentence, i) || (has_formula && is_lone_letter(token)) ||
        (is_abbreviation && is_label(sentence, i))) {
      role = Role::attached;
    } else if (is_word(token) && token.word.letter_case() != Case::lower) {
      const bool opens =
          !i || (tokens[i - 1].kind >= TokenKind::punctuation && !among(sentence.text[tokens[i - 1].begin], ",;(&") &&
                 !(i > 1 && tokens[i - 1].in(sentence.text) == "-" && has_capital(tokens[i - 2])));
      const bool before_capital = i + 1 < tokens.size() && has_capital(tokens[i + 1]);
      // "Ko Nam à" starts with no name, but "Lam Trường" does.
      const bool starts_name = before_capital && !is_abbreviation;
      // Among capitals, as in a bank's note, only chat elsewhere shows that K is no initial.
      if (is_initial(token) && (shouted ? !has_chat : precedes_capital(sentence, i))) role = Role::attached;
      else if (shouted) role = Role::opening;
      else if (token.word.letter_case() == Case::upper) role = Role::acronym;
      else role = opens && !starts_name && token.word.letter_case() == Case::title ? Role::opening : Role::name;
    }
  }
}

void Evidence::find_kept(const Sentence& sentence, const std::vector<Span>& settled) {
  const std::vector<Token>& tokens = sentence.tokens;
  auto span =
      std::partition_point(settled.begin(), settled.end(), [&](Span one) { return one.second <= sentence.node(0); });
  size_t code_start = 0;  // one more than the place of a backquote that is open
  for (size_t i = 0; i < tokens_.size(); ++i) {
    if (tokens[i].in(sentence.text) == "`") {
      for (size_t code = code_start; code_start && code < i; ++code) tokens_[code].role = Role::kept;
      code_start = code_start ? 0 : i + 1;
    }
    while (span != settled.end() && span->second <= tokens[i].begin) ++span;
    const bool is_settled = span != settled.end() && span->first <= tokens[i].begin;
    const size_t end = std::max(i + is_settled, known.user_words.kept_end(sentence.text, tokens, i));
    for (size_t kept = i; kept < std::min(end, tokens_.size()); ++kept) tokens_[kept].role = Role::kept;
  }
}

void Evidence::weigh_dropping(const Sentence& sentence) {
  // By token: the share of its spelling's uses that need no marks. It is 1 where the token says nothing.
  std::vector<float>& unmarked = scratch_;
  unmarked.assign(tokens_.size(), 1);
  const auto chance = [&](size_t i, size_t writer) { return unmarked[i] + (1 - unmarked[i]) * kDropRates[writer]; };
  double beliefs[kWriters];
  for (size_t w = 0; w < kWriters; ++w)
    beliefs[w] = informal * kInformalWriters[w] + (1 - informal) * kEditedWriters[w];
  for (size_t i = 0; i < tokens_.size(); ++i) {
    const Reading& reading = sentence.readings[i];
    if (!reading.spelling || tokens_[i].form || tokens_[i].role == Role::kept || !reading.spelling->candidates.size())
      continue;
    if (reading.typed.any()) {
      for (size_t w = 0; w < kWriters; ++w) beliefs[w] *= 1 - kDropRates[w];
    } else {
      float plain = kIntoEnglish * power(reading.spelling->english);
      if (tokens_[i].word != kUnknown) plain += power(bounded(sentence.model.prob(0, tokens_[i].word)));
      const float least = tokens_[i].role == Role::ordinary || tokens_[i].role == Role::opening ? 0 : 0.1f;
      unmarked[i] = std::clamp(plain / power(bounded(reading.spelling->vietnamese)), least, 1.0f);
      for (size_t w = 0; w < kWriters; ++w) beliefs[w] *= chance(i, w);
    }
    const double most = *std::max_element(beliefs, beliefs + kWriters);
    for (double& belief : beliefs) belief = std::max(belief / most, 1e-30);
  }
  for (size_t i = 0; i < tokens_.size(); ++i) {
    double total = 0, dropping = 0;
    for (size_t w = 0; w < kWriters; ++w) {
      total += beliefs[w] / chance(i, w);
      dropping += beliefs[w] / chance(i, w) * kDropRates[w];
    }
    tokens_[i].dropped = std::log10(float(dropping / total));
  }
}

void Evidence::weigh_fit(const Sentence& sentence, float literary) {
  const Model& model = sentence.model;
  WordId before = kBegin;
  for (size_t i = 0; i <= tokens_.size() && model.order() > 1; ++i) {
    const WordId word = i == tokens_.size() ? kEnd : is_word(sentence.tokens[i]) ? tokens_[i].word : sentence.sign_word(sentence.tokens[i]);
    const Context context = model.context(0, before);
    const Match pair = context.children.size() ? model.find(1, context.children, word) : Match{kNone, 0, false};
    const float attraction =
        pair.node == kNone ? bounded(context.backoff) : bounded(pair.prob) - bounded(model.prob(0, word));
    if (i) tokens_[i - 1].fit += attraction;
    if (i < tokens_.size()) tokens_[i].fit += attraction;
    before = word;
  }
  float shortfall = 0;
  for (const TokenEvidence& token : tokens_)
    shortfall += token.dropped < kFinished ? kUsualFit - std::max(token.fit, 0.0f) : 0;
  const bool is_finished = !tokens_.empty() && tokens_[0].dropped < kFinished;
  unfamiliar_ = std::max(0.0f, shortfall / float(tokens_.size() + kUsualTokens)) +
                (is_finished ? known.weights.literary * literary : 0);
  unfamiliar_ *= 1 - informal;
  error -= known.weights.by_ngrams.caution * unfamiliar_;
}

// Forward-backward over two states, Vietnamese and English, by how common each word is in each.
void Evidence::weigh_english(const Sentence& sentence) {
  std::vector<float>& odds = scratch_;
  odds.assign(tokens_.size(), 1);
  for (size_t i = 0; i < odds.size(); ++i) {
    const Reading& reading = sentence.readings[i];
    if (reading.typed.any()) {
      odds[i] = 0;
    } else if (reading.spelling) {
      const float vietnamese =
          std::max(bounded(reading.spelling->vietnamese), tokens_[i].form ? tokens_[i].form->frequency : -99);
      odds[i] = power(std::min(reading.spelling->english - vietnamese, kMaxEnglishOdds));
      // The English words were gathered from Vietnamese text, and some short forms came with them.
      const Form* form = tokens_[i].form;
      if (form && form->literal < form->frequency - 1) odds[i] = std::min(odds[i], 0.03f);
    }
  }
  float ahead = 4 * kIntoEnglish;
  for (size_t i = 0; i < odds.size(); ++i) {
    tokens_[i].english = ahead;
    const float english = ahead * odds[i];
    ahead = (english * kStaysEnglish + kIntoEnglish) / (english * (1 - kStaysEnglish) + 1 - kIntoEnglish);
  }
  float behind = 1;
  for (size_t i = odds.size(); i--;) {
    tokens_[i].english = std::log10(tokens_[i].english * behind);
    const float english = behind * odds[i];
    behind = (english * kStaysEnglish + 1 - kStaysEnglish) / (english * kIntoEnglish + 1 - kIntoEnglish);
  }
}

float Evidence::mark_score(size_t token, const Marks& typed, const Marks& meant, const MarkCosts& costs) const {
  if (typed == meant) return 0;
  const float caution = costs.caution * unfamiliar_, eased = costs.informal * informal - caution;
  const float dropped = costs.dropped * tokens_[token].dropped - caution;
  // In a finished sentence, a bare name is most often a foreign one.
  const bool is_foreign = tokens_[token].role == Role::name && tokens_[token].dropped < kFinished;
  if (!typed.any()) return dropped - (is_foreign ? known.weights.capital : 0);
  if (meant.includes(typed)) return std::max(eased - costs.partial, dropped - costs.partial / 3);
  if (typed.shapes == meant.shapes) {
    const bool swapped = typed.tone + meant.tone == kHook + kTilde && std::min(typed.tone, meant.tone) == kHook;
    return eased - (swapped ? costs.swap : costs.tone);
  }
  // A scanner reads ă and â as ã.
  const bool misread = typed.tone == kTilde && !meant.tone && !typed.shapes;
  return eased - (typed.tone == meant.tone || misread ? costs.shape : costs.both);
}

}  // namespace chuviet
