// The repairer's sources of candidates. Each reads the evidence of the sentence in hand, so a thread has its own.
//
// Their edits are brief, and Pass writes them out: `text` takes the letter case of what it replaces, and an
// edit of the kind "spacing" that changes nothing stands for a space before its span.
#pragma once

#include "repair/evidence.h"
#include "restore/sources/source.h"

namespace chuviet {

// The first pass, which settles the tokens. In this order:
void offer_user_words(const Sentence& sentence, const Evidence& evidence, EditLattice& lattice);
void offer_lost_letters(const Sentence& sentence, const Evidence& evidence, EditLattice& lattice);
void offer_spaces(const Sentence& sentence, const Evidence& evidence, EditLattice& lattice);
void offer_respellings(const Sentence& sentence, const Evidence& evidence, EditLattice& lattice);

// The last pass.
void offer_mended_marks(const Sentence& sentence, const Evidence& evidence, EditLattice& lattice);
bool in_another_language(const Sentence& sentence);

// The score that gives <unk> this log10 frequency.
inline float as_unknown(const Sentence& sentence, float frequency) {
  return frequency - bounded(sentence.model.prob(0, kUnknown));
}

// Adds to the open row the token as it is, and as English. `bonus` is added to the scores.
void add_as_typed(const Sentence& sentence, const Evidence& evidence, size_t token, float bonus, EditLattice& lattice);
void add_as_english(const Sentence& sentence, const Evidence& evidence, size_t token, float bonus,
                    EditLattice& lattice);

// Ends the open row, if `expansion` has more than one word. It replaces the tokens from `first` up to `end`.
void add_expansion(const Sentence& sentence, size_t first, size_t end, const Expansion& expansion, float score,
                   const char* kind, EditLattice& lattice);

// Where to cut a token that is too long for one search, at or a little before the byte `near`.
size_t cut_between_syllables(std::string_view text, size_t near, const Lexicon& lexicon);

}  // namespace chuviet
