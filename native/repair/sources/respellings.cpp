// Other letters for one word: listed forms, stretched letters, spelling rules, slips, keys and foreign accents.
#include <cmath>

#include "repair/sources/sources.h"

namespace chuviet {
namespace {

// In log10, and not tuned.
constexpr float kLongStretch = -2, kFinalDouble = -3, kForeignAccent = -1, kForeignWord = -4, kFarKey = -2;
constexpr float kLeastScore = -8;      // no context makes up for more
constexpr size_t kToneReach = 30;  // tokens
constexpr float kSurelyEnglish = 1.5f;
// A syllable that fits its neighbours better than this is taken as it is, and one that fits worse may be a slip.
constexpr float kSnug = 2, kLoose = -0.3f;

// The letters that scanners, and keyboards for other languages, give for marked ones.
char accented_base(char32_t code, bool& upper) {
  static constexpr std::u32string_view kLower = U"äåāǎąëēěėęïîīǐöōőǒøǫüûūůűǔųÿð",
                                       kUpper = U"ÄÅĀǍĄËĒĚĖĘÏÎĪǏÖŌŐǑØǪÜÛŪŮŰǓŲŸÐ";
  static constexpr std::string_view kBases = "aaaaaeeeeeiiiioooooouuuuuuuyd";
  upper = kUpper.find(code) != kUpper.npos;
  const size_t at = (upper ? kUpper : kLower).find(code);
  return at == kLower.npos ? 0 : kBases[at];
}

bool neighbours_on_keyboard(char one, char other) {
  static constexpr std::string_view kKeys = "qwertyuiop asdfghjkl  zxcvbnm";  // rows of eleven
  const int apart = std::abs(int(kKeys.find(one)) - int(kKeys.find(other)));
  return apart == 1 || apart == 10 || apart == 11;
}

// A word's letters, with its tone apart, so that letters can come and go.
struct Letters {
  explicit Letters(const Word& typed) : word(typed) {
    for (int i = 0; i < word.size; ++i) {
      if (word.letters[i].tone) tone = word.letters[i].tone;
      word.letters[i].tone = kLevel;
    }
  }

  Letters replaced(int at, int count, const Letter* others, int size) const {
    Letters result = *this;
    std::copy_n(others, size, result.word.letters + at);
    std::copy(word.letters + at + count, word.letters + word.size, result.word.letters + at + size);
    result.word.size += size - count;
    return result;
  }

  Marks marks() const {
    Marks marks(word);
    marks.tone = tone;
    return marks;
  }

  Word word;
  uint8_t tone = kLevel;
};

class Respeller {
 public:
  Respeller(const Sentence& sentence, const Evidence& evidence, size_t token, EditLattice& lattice)
      : sentence_(sentence), evidence_(evidence), known_(evidence.known), weights_(known_.weights), i_(token),
        token_(sentence.tokens[token]), lattice_(lattice) {}

  void offer() {
    if (sentence_.readings[i_].spelling) {
      offer_word();
    } else if (token_.kind != TokenKind::foreign || !add_without_foreign_accents()) {
      add_as_typed(sentence_, evidence_, i_, 0, lattice_);
    }
    lattice_.end_row(token_.begin, sentence_.node(i_ + 1));
  }

 private:
  void offer_word() {
    const TokenEvidence& evidence = evidence_[i_];
    const bool may_change = evidence.role == Role::ordinary || evidence.role == Role::opening;
    const bool is_syllable = is_known_syllable();
    if (may_change && is_syllable) add_misspellings();
    if (is_syllable && !evidence.form && evidence.fit > kSnug && evidence.dropped < -1) {
      return add_as_typed(sentence_, evidence_, i_, 0, lattice_);
    }
    add_own_forms(is_syllable, may_change);
    Letters plain(token_.word);
    const float stretch = is_syllable || evidence.role == Role::attached ? 0 : unstretch(plain);
    // The n-grams may know quáaa, but that is no reason to keep it.
    add_as_typed(sentence_, evidence_, i_, stretch && token_.word.marked() && !evidence.form ? -3 : 0, lattice_);
    if (evidence.english > kSurelyEnglish && sentence_.readings[i_].spelling->in_english) return;
    add_own_meanings(is_syllable, may_change);
    if (may_change && stretch && known_.kinds.chat) add_unstretched(plain, stretch);
    if (may_change && !evidence.form && token_.word.size <= Marks::kMaxLetters) add_mistypings(is_syllable);
  }

  float capital() const { return evidence_[i_].role == Role::opening ? -weights_.capital : 0; }

  void add_own_meanings(bool is_syllable, bool may_change) {
    const Word& word = token_.word;
    const Form* form = evidence_[i_].form;
    if (may_change) {
      if (evidence_.shouted && form && form->acronym) return;
      const bool may_be_name = is_syllable || word.size == 1;
      return add_forms(Letters(word), may_be_name ? capital() * (1 - evidence_.informal) : 0, !evidence_.shouted);
    }
    // Ko and ĐC are no names, wherever they stand.
    if (!form || form->acronym || is_syllable || word.size == 1 || word.letter_case() == Case::mixed) return;
    if (evidence_[i_].role != Role::attached) add_forms(Letters(word), evidence_.chat - 2 * weights_.capital, false);
  }

  void add_unstretched(const Letters& plain, float stretch) {
    const float score = stretch + evidence_.chat / 2;
    add_syllables(plain, score, kChatKind);
    add_forms(plain, score + (stretch == kLongStretch), true);
    if (plain.word.size <= Marks::kMaxLetters) add_by_rules(plain, score + capital(), 0, 1, true);
  }

  void add_mistypings(bool is_syllable) {
    const Letters typed(token_.word);
    const bool marked = token_.word.marked();
    // Among bare words, too many others fit as well.
    const bool may_be_other = !is_syllable || marked || evidence_[i_].dropped < -0.5f;
    if (may_be_other) add_by_rules(typed, capital() - is_syllable * weights_.real_word, 0, 2 - is_syllable, false);
    if (!known_.kinds.marks) return;
    const float score = evidence_.error + capital();
    if (!is_syllable || !marked) add_as_keystrokes(score - weights_.telex);
    // A bare word with a capital is too often a foreign name.
    if (typed.word.size < 2 || (capital() && !marked)) return;
    if (!is_syllable && (typed.word.size > 2 || marked)) add_slips(typed, score - weights_.slip);
    if (is_syllable && may_be_other && evidence_[i_].fit < kLoose) add_slips(typed, score - weights_.real_slip);
  }

  // As it was typed, or for a writer who drops marks.
  bool is_known_syllable() const {
    if (known_.spellings.syllable(evidence_[i_].word)) return true;
    const Marks& typed = sentence_.readings[i_].typed;
    bool is_syllable = false;
    for_each_candidate(sentence_.lexicon, token_.word, [&](const Candidate& candidate) {
      is_syllable |= candidate.marks.includes(typed) && known_.spellings.syllable(candidate.word);
    });
    return is_syllable && evidence_[i_].dropped > -1;
  }

  // The same letters with other marks. These only give context: the last pass chooses marks.
  void add_own_forms(bool is_syllable, bool may_change) {
    const Marks& typed = sentence_.readings[i_].typed;
    for_each_candidate(sentence_.lexicon, token_.word, [&](const Candidate& candidate) {
      if (candidate.marks == typed || !known_.spellings.syllable(candidate.word)) return;
      if (!may_change && !candidate.marks.includes(typed)) return;
      const float score = evidence_.mark_score(i_, typed, candidate.marks, weights_.by_ngrams);
      if (score > (is_syllable ? -weights_.by_ngrams.both + weights_.by_ngrams.informal : kLeastScore)) {
        lattice_.add(candidate.word, score, {token_.begin, token_.end});
      }
    });
  }

  void add_forms(const Letters& letters, float score, bool names_too) {
    const Marks typed = letters.marks();
    for (const Form& form : known_.spellings.forms(letters.word)) {
      if (!(form.chat ? known_.kinds.chat : known_.kinds.marks)) continue;
      // A listed spelling is never another one that lost its marks, except on a line that has none.
      if (!(form.marks == typed) && (typed.any() || (evidence_[i_].form && evidence_[i_].dropped < -0.5f))) continue;
      if (!(form.marks == typed) && !form.chat) continue;
      const float total =
          score + (form.chat ? evidence_.chat : evidence_.error) + (form.marks == typed ? 0 : evidence_[i_].dropped);
      for (const Expansion& expansion : form.expansions) {
        if (expansion.rude && !among_coarse_words()) continue;
        Word first;
        const bool is_name = first.parse(expansion.text.substr(0, expansion.text.find(' '))) && first.letters[0].upper;
        if (names_too || !is_name)
          add_expansion(sentence_, i_, i_ + 1, expansion, total, form.chat ? kChatKind : kMarksKind, lattice_);
      }
    }
  }

  bool among_coarse_words() const {
    for (size_t other = i_ - std::min(i_, kToneReach); other < std::min(sentence_.size(), i_ + kToneReach); ++other) {
      if (other != i_ && sentence_.readings[other].spelling && known_.spellings.is_coarse(sentence_.tokens[other].word))
        return true;
    }
    return false;
  }

  void add_misspellings() {
    if (!known_.kinds.marks) return;
    const float score = evidence_.error - weights_.pair + capital();
    for (const bool is_first : {false, true}) {
      const size_t first = i_ - !is_first;
      if (first >= sentence_.size() || first + 1 == sentence_.size()) continue;
      for (const Misspelling& wrong : known_.spellings.misspellings(evidence_[first].word, evidence_[first + 1].word)) {
        const std::string* text = known_.spellings.syllable(wrong.meant);
        if (wrong.is_first != is_first || !text) continue;
        lattice_.add(wrong.meant, score + wrong.score, {token_.begin, token_.end, kMarksKind, nullptr, text});
      }
    }
  }

  void add_syllables(const Letters& letters, float score, const char* kind) {
    if (score < kLeastScore || !sentence_.lexicon.find(letters.word).candidates.size()) return;
    const Marks typed = letters.marks();
    for_each_candidate(sentence_.lexicon, letters.word, [&](const Candidate& candidate) {
      const std::string* text = known_.spellings.syllable(candidate.word);
      if (!text) return;
      float marks = evidence_.mark_score(i_, typed, candidate.marks, weights_.by_ngrams);
      // Whoever types a word so loosely may well leave off its marks too.
      if (kind == kChatKind && candidate.marks.includes(typed)) marks = std::max(marks, -1.5f);
      if (score + marks > kLeastScore)
        lattice_.add(candidate.word, score + marks, {token_.begin, token_.end, kind, nullptr, text});
    });
  }

  // Shortens each run of one letter, and returns the score of that, or 0 if the word is not stretched.
  float unstretch(Letters& letters) const {
    const Word typed = letters.word;
    Word& plain = letters.word;
    float score = 0;
    plain.size = 0;
    for (int i = 0, run = 0; i < typed.size; ++i) {
      run = i && typed.letters[i].base == typed.letters[i - 1].base ? run + 1 : 1;
      if (run == 1) plain.letters[plain.size++] = typed.letters[i];
      else plain.letters[plain.size - 1].shape = std::max(plain.letters[plain.size - 1].shape, typed.letters[i].shape);
      if (run == 3) score = kLongStretch;
      else if (run == 2 && !score && (i + 1 == typed.size || token_.word.marked())) score = kFinalDouble;
    }
    const bool is_numeral = typed.bare().find_first_not_of("ivx") == std::string::npos;  // viii
    return token_.word.marked() || (plain.size > 1 && !is_numeral) ? score : 0;
  }

  void add_by_rules(const Letters& letters, float score, int from, int rules_left, bool is_chat) {
    const Word& word = letters.word;
    for (int at = from; at < word.size; ++at) {
      for (const Rule& rule : known_.spellings.rules(word.letters[at].base)) {
        const int end = at + rule.typed.size;
        if (end > word.size || (rule.at_start && at) || (rule.at_end && end < word.size)) continue;
        if (!(rule.chat ? known_.kinds.chat : known_.kinds.marks)) continue;
        // A letter of the rule that has no shape matches any, and hands it on if it stays.
        const auto matches = [](Letter wanted, Letter typed) {
          return wanted.base == typed.base && (wanted.shape == typed.shape || (!wanted.shape && typed.vowel()));
        };
        if (!std::equal(rule.typed.letters, rule.typed.letters + rule.typed.size, word.letters + at, matches)) continue;
        Letters meant = letters.replaced(at, rule.typed.size, rule.meant.letters, rule.meant.size);
        if (!hand_on_shapes(rule, word.letters + at, meant.word.letters + at)) continue;
        const float total = score + rule.score - weights_.rule + (rule.chat ? evidence_.chat : evidence_.error);
        if (total < kLeastScore) continue;
        add_syllables(meant, total, is_chat || rule.chat ? kChatKind : kMarksKind);
        if (rules_left > 1) add_by_rules(meant, total + 1, at + rule.meant.size, rules_left - 1, is_chat || rule.chat);
      }
    }
  }

  // False if a shape that was typed would be lost.
  static bool hand_on_shapes(const Rule& rule, const Letter* typed, Letter* meant) {
    for (int i = 0; i < rule.typed.size; ++i) {
      if (typed[i].shape == rule.typed.letters[i].shape) continue;
      Letter* const end = meant + rule.meant.size;
      Letter* heir = std::find_if(meant, end, [&](Letter letter) { return letter.base == typed[i].base; });
      if (heir == end) return false;
      heir->shape = typed[i].shape;
    }
    return true;
  }

  void add_slips(const Letters& letters, float score) {
    const Word& word = letters.word;
    for (int at = 0; at <= word.size; ++at) {
      for (Letter key{'a'}; key.base <= 'z'; ++key.base) {
        add_syllables(letters.replaced(at, 0, &key, 1), score + (at ? 0 : -0.5f), kMarksKind);
        if (at == word.size || key.base == word.letters[at].base) continue;
        const bool near = neighbours_on_keyboard(key.base, word.letters[at].base);
        add_syllables(letters.replaced(at, 1, &key, 1), score + (near ? -0.3f : kFarKey), kMarksKind);
      }
      if (at == word.size) break;
      const auto beside = [&](int other) {
        if (other < 0 || other >= word.size) return false;
        return word.letters[other].base == word.letters[at].base ||
               neighbours_on_keyboard(word.letters[other].base, word.letters[at].base);
      };
      const bool is_tone_key =
          at + 1 == word.size && std::string_view("fjrsxwz").find(word.letters[at].base) != std::string_view::npos;
      add_syllables(letters.replaced(at, 1, nullptr, 0),
                    score + (beside(at - 1) || beside(at + 1) || is_tone_key ? -0.3f : -1.3f), kMarksKind);
      if (at + 1 == word.size || word.letters[at].base == word.letters[at + 1].base) continue;
      const Letter swapped[] = {word.letters[at + 1], word.letters[at]};
      add_syllables(letters.replaced(at, 2, swapped, 2), score, kMarksKind);
    }
  }

  // The input method may have taken some of the keys, so the marks that it made are typed again.
  void add_as_keystrokes(float score) {
    const Letters typed(token_.word);
    std::string keys;
    for (int i = 0; i < typed.word.size; ++i) {
      const Letter letter = typed.word.letters[i];
      keys += letter.base;
      if (letter.shape) keys += letter.shape == kCircumflex || letter.shape == kStroke ? letter.base : 'w';
    }
    if (typed.tone) keys += " fsrxj"[typed.tone];
    const auto keyed = press_keys(keys, InputMethod::telex);
    if (keyed && keyed->word.size < typed.word.size) {
      add_syllables(Letters(keyed->word), score - 0.5f * float(keyed->liberties) - 2 * float(keyed->corrections),
                    kMarksKind);
    }
  }

  // False if the token is no word with such accents.
  bool add_without_foreign_accents() {
    if (!known_.kinds.marks || evidence_[i_].role == Role::attached) return false;
    const std::string_view typed = token_.in(sentence_.text);
    Word word;
    uint32_t accented = 0;  // a bit for each letter
    for (size_t at = 0; at < typed.size(); ++word.size) {
      if (word.size == Marks::kMaxLetters) return false;
      Letter& letter = word.letters[word.size] = read_letter(typed, at);
      if (letter.base) continue;
      if (!(letter.base = accented_base(read_char(typed, at), letter.upper))) return false;
      accented |= 1u << word.size;
    }
    if (!accented || !word.could_be_syllable() || word.letter_case() == Case::mixed) return false;
    const bool may_be_foreign = (word.letters[0].upper && i_ && !evidence_.shouted) || evidence_[i_].english > -1;
    add_as_typed(sentence_, evidence_, i_, kForeignWord + (may_be_foreign ? 2.5f : 0), lattice_);
    const Marks marks(word);
    for_each_candidate(sentence_.lexicon, word, [&](const Candidate& candidate) {
      const std::string* text = known_.spellings.syllable(candidate.word);
      const Word meant = candidate.marks.on(word);
      if (!text || !candidate.marks.includes(marks)) return;
      float score = kForeignAccent;
      for (int i = 0; i < word.size; ++i) {
        const Letter letter = meant.letters[i];
        // The accent stands for some mark, and most often for one mark that is no tone.
        if (accented >> i & 1) score -= !letter.marked() ? 3 : !letter.shape ? 0.7f : letter.tone ? 0.4f : 0;
        else if (letter.shape != word.letters[i].shape || (letter.tone && !marks.tone)) score -= 1;
      }
      lattice_.add(candidate.word, score, {token_.begin, token_.end, kMarksKind, nullptr, text});
    });
    return true;
  }

  const Sentence& sentence_;
  const Evidence& evidence_;
  const Knowledge& known_;
  const RepairWeights& weights_;
  const size_t i_;
  const Token& token_;
  EditLattice& lattice_;
};

}  // namespace

void offer_respellings(const Sentence& sentence, const Evidence& evidence, EditLattice& lattice) {
  for (size_t i = 0; i < sentence.size(); ++i) {
    if (!lattice.claimed(i)) Respeller(sentence, evidence, i, lattice).offer();
  }
}

}  // namespace chuviet
