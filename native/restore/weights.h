#pragma once

namespace chuviet {

// Log10 costs and weights. Their values, tuned on dev text, are in the Python class Weights.
struct RestorerWeights {
  float letter_case;      // scales what a word's case says about its marks
  float english_bias;     // against each word of an English span
  float english_switch;   // for starting or ending one
  float accented_margin;  // for deciding that a sentence with marks still lacks some
  float clause_margin;    // the same for one clause that has none
  float unsplit_cost;     // for each word of 2cai or HoChiMinh, if it is taken for part of a code
  float places;           // scales the evidence of the official lists
  float names;            // for a person's name as the name model spells it, against the n-grams' spelling
  float unknown_word;     // the frequency of one particular word outside the vocabulary
  float sharpness;        // scales every score when confidences are computed
  float network;          // already in the network's scores, like the next
  float network_prior;    // the share of a form's log frequency that was taken from them
  float topic_words;      // scales the topics' natural logs for a word
  float topic_pairs;      // and for the pair that it ends
};

}  // namespace chuviet
