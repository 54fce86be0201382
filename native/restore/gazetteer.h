// The official lists of places, searched by letters alone. recipes/restorer_lists.py writes them.
#pragma once

#include "restore/lexicon.h"
#include "text/tokenizer.h"
#include "util/key_table.h"

namespace chuviet {

struct PlaceLists {
  std::string_view spellings;  // one a line
  std::string_view entries;    // Gazetteer::Entry, in rising order of spelling
  std::string_view areas;      // Gazetteer::Area
};

class Gazetteer {
 public:
  // A place, or a word that says what kind of place follows.
  struct Entry {
    uint16_t spelling;
    uint8_t level;  // street, ward, district or province
    uint8_t kind;   // among those of its level
    uint16_t within, self;  // areas, or 0. A word for a kind has neither.

    bool is_place() const { return within || self; }
  };

  // A district or a province. Each field is another area, or 0.
  struct Area {
    uint16_t parent;
    uint16_t successor;  // the province that took this one in
  };

  // What stands in tokens `first` to `end`, if it is spelled in this way.
  struct Match {
    uint32_t first, end;
    uint32_t spelling;
  };

  explicit Gazetteer(const PlaceLists& lists);

  // A hash of a token's bare letters and digits, and 0 for a sign.
  static uint64_t key_of(std::string_view text, const Token& token);

  // Quick, and never wrongly false.
  bool may_name_an_area(const std::vector<uint64_t>& keys) const;
  // In rising order of `first`, and then of `end`.
  void find_all(std::string_view text, const std::vector<Token>& tokens, const std::vector<uint64_t>& keys,
                std::vector<Match>& matches) const;

  const Entry* entries_begin(uint32_t spelling) const { return entries_.data() + spellings_[spelling].entries.begin; }
  const Entry* entries_end(uint32_t spelling) const { return entries_.data() + spellings_[spelling].entries.end; }
  // One for each token that is no sign.
  const Marks* marks(uint32_t spelling) const { return &marks_[spellings_[spelling].first_marks]; }
  const Area& area(uint16_t number) const { return areas_[number]; }

 private:
  struct Listed {
    uint32_t first_marks;
    Range entries;
    uint32_t same_letters;  // another spelling, or kNone
  };
  struct Prefix {
    uint32_t spelling = kNone;  // one that ends here
  };

  std::vector<Entry> entries_;
  std::vector<Area> areas_;
  std::vector<Listed> spellings_;
  std::vector<Marks> marks_;
  KeyTable<Prefix> prefixes_;
  // By a hash of a spelling's first two keys, or of its only one. They fit in the cache, and spare most searches.
  std::vector<bool> openings_, area_openings_;
};

}  // namespace chuviet
