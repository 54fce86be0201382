// Leaving a token alone, which is always a candidate; and the user's own words.
#include <cmath>

#include "repair/sources/sources.h"

namespace chuviet {
namespace {

// log10 frequencies. An unknown word with marks is taken to be this much rarer than its letters are in English.
constexpr float kMarkedUnknown = -1.5f, kUnlistedWords = -2.5f, kUsersFormAsTyped = -12, kCommonestLoan = -3;

}  // namespace

void add_as_english(const Sentence& sentence, const Evidence& evidence, size_t i, float bonus, EditLattice& lattice) {
  const Token& token = sentence.tokens[i];
  const Reading& reading = sentence.readings[i];
  if (reading.typed.any() || reading.stretched || !reading.spelling->in_english) return;
  // "a" and "the" are common in English, but seldom borrowed alone.
  const float frequency =
      std::min(reading.spelling->english, kCommonestLoan + 2 * std::max(0.0f, evidence[i].english - kUnlistedWords));
  if (evidence[i].form && evidence[i].english < 0) return;
  lattice.add(kUnknown, as_unknown(sentence, frequency + evidence[i].english) + bonus, {token.begin, token.end});
}

void add_as_typed(const Sentence& sentence, const Evidence& evidence, size_t i, float bonus, EditLattice& lattice) {
  const Token& token = sentence.tokens[i];
  const Reading& reading = sentence.readings[i];
  const Edit stays{token.begin, token.end};
  if (!reading.spelling) return lattice.add(sentence.sign_word(token), bonus, stays);
  add_as_english(sentence, evidence, i, bonus, lattice);
  const WordId own = evidence[i].word;
  if (const Form* form = evidence[i].form) {
    const float literal =
        form->literal - (form->expansions.empty() ? 0 : evidence.known.weights.literal * evidence.informal) + bonus;
    if (own != kUnknown && form->modelled) lattice.add(own, std::min(literal - form->modelled, bonus), stays);
    else lattice.add(kUnknown, as_unknown(sentence, literal), stays);
  } else if (own != kUnknown) {
    lattice.add(own, bonus, stays);
  } else if (reading.typed.any() && token.word.syllable()) {
    lattice.add(kUnknown, as_unknown(sentence, -evidence.known.weights.by_ngrams.unknown) + bonus, stays);
  } else {
    const float letters = float(std::log10(evidence.known.english.spelling_chance(token.word)));
    const float kind =
        reading.typed.any() ? kMarkedUnknown : std::clamp(evidence[i].english - kUnlistedWords, 0.0f, 2.0f);
    lattice.add(kUnknown, as_unknown(sentence, kUnlistedWords + letters + kind) + bonus, stays);
  }
}

void add_expansion(const Sentence& sentence, size_t first, size_t end, const Expansion& expansion, float score,
                   const char* kind, EditLattice& lattice) {
  const Edit edit{sentence.tokens[first].begin, sentence.tokens[end - 1].end, kind, nullptr, &expansion.text};
  if (expansion.words.size() == 1) return lattice.add(expansion.words[0], expansion.score + score, edit);
  lattice.end_row(edit.begin, sentence.node(end));
  std::vector<EditLattice::Arc> chain;
  for (const WordId word : expansion.words) chain.push_back({word, 0, {edit.end, edit.end}});
  chain.front() = {expansion.words[0], expansion.score + score, edit};
  lattice.add_chain(edit.begin, sentence.node(end), chain);
}

void offer_user_words(const Sentence& sentence, const Evidence& evidence, EditLattice& lattice) {
  for (size_t i = 0; i < sentence.size(); ++i) {
    if (evidence[i].role == Role::kept) {
      lattice.claim(i);
      add_as_typed(sentence, evidence, i, 0, lattice);
      lattice.end_row(sentence.node(i), sentence.node(i + 1));
      continue;
    }
    const auto expands = [](const UserWords::Entry& entry) { return !entry.expansions.empty(); };
    const auto [entry, last] = evidence.known.user_words.at(sentence.text, sentence.tokens, i, expands);
    if (!entry || !evidence.known.kinds.chat) continue;
    const size_t end = std::min(last, sentence.size());
    bool free = evidence[i].role != Role::attached || end > i + 1;
    for (size_t token = i; token < end; ++token) free &= evidence[token].role != Role::kept;
    if (!free) continue;
    for (const Expansion& expansion : entry->expansions)
      add_expansion(sentence, i, end, expansion, 0, kChatKind, lattice);
    lattice.add(kUnknown, as_unknown(sentence, kUsersFormAsTyped),
                {sentence.tokens[i].begin, sentence.tokens[end - 1].end});
    lattice.end_row(sentence.node(i), sentence.node(end));
    for (size_t token = i; token < end; ++token) lattice.claim(token);
    i = end - 1;
  }
}

}  // namespace chuviet
