#pragma once

namespace chuviet {

// What it costs, in log10, to say that a word's typed marks are not the ones meant.
struct MarkCosts {
  float swap;       // hỏi for ngã, or the reverse
  float tone;       // any other tone that is wrong
  float shape;      // a wrong â, ă, ơ or đ
  float both;       // a wrong tone and a wrong shape
  float partial;    // some marks were typed, and some left off
  float dropped;    // scales the cost of leaving all off, which the rest of the sentence gives
  float informal;   // taken from the first five, in full for a line that is surely chat
  float caution;    // added to them for each unit by which edited text is less familiar than news
  float unknown;    // of keeping a syllable that the vocabulary lacks
  float distrust;   // the most that the network can hold against the marks as typed
  float sharpness;  // scales every score when confidences are computed
};

// Their values, tuned on corrupted dev text, are in tasks/repairer/_weights.py.
struct RepairWeights {
  float edited_chat;   // how much rarer a chat spelling is in edited text
  float edited_error;  // the same for a slip or a misspelling
  float literary;      // how much less familiar than news a line is for being literature
  float literal;       // against keeping a listed form in an informal line
  float rule;          // for each spelling rule, on top of its own rate
  float real_word;     // for a rule that changes a good syllable
  float pair;          // the same for a listed misspelling of a word
  float slip;          // one key added, lost, swapped or missed
  float real_slip;     // the same, where it gave a good syllable
  float telex;         // keys left in a word
  float glue;          // the first space lost in a word
  float split;         // a space inside a syllable
  float capital;       // for changing a word that may be a name
  MarkCosts by_ngrams;
  MarkCosts final;  // in the last pass, where the network has a say if there is one
};

struct RepairKinds {
  bool chat, marks, spacing;
};

inline constexpr char kChatKind[] = "chat", kSpacingKind[] = "spacing";

}  // namespace chuviet
