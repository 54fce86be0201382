// Text that already has its marks, in a form that only looks wrong: an old font, or UTF-8 that was read
// as a code page. Changing it would spoil it for whoever converts it.
#pragma once

#include "text/scan.h"

namespace chuviet {

// The words of one line, and what each says of how the line is written.
class WordEvidence : Scanner {
 public:
  enum Verdict { kNothing, kSound, kDoubtful, kGarbled };

  explicit WordEvidence(std::string_view line = {}) : Scanner(line) {}

  // False at the end of the line.
  bool next();

  size_t begin = 0, end = 0;
  Verdict verdict = kNothing;

 private:
  Verdict judge_ascii(std::string_view word) const;

  bool quoted_ = false;  // so a ' or ` after a word may close a quotation
};

class GarbledText : Scanner {
 public:
  explicit GarbledText(std::string_view text) : Scanner(text) {}

  // Whether these bytes are in a garbled word, or in a line whose garbled words are many and outnumber
  // the sound ones. Ask from left to right.
  bool covers(size_t begin, size_t end) {
    if (begin >= line_end_) read_line(begin);
    return extent_ == kLine || (extent_ == kWords && in_garbled_word(begin, end));
  }

 private:
  void read_line(size_t inside);
  bool in_garbled_word(size_t begin, size_t end);

  enum { kNone, kWords, kLine } extent_ = kNone;
  size_t line_begin_ = 0, line_end_ = 0, line_feed_ = 0;
  WordEvidence words_;
};

}  // namespace chuviet
