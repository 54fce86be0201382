// A street, ward, district or province that stands by its parents or children, as the official lists spell it.
// Each sign that the words are an address earns points, which the weight `places` turns into a score.
#include <algorithm>

#include "restore/sources/source.h"

namespace chuviet {
namespace {

// The points are set by judgement, in the order of how seldom prose shows each sign by chance.
constexpr float kParent = 4, kGrandparent = 3, kSuccessor = 2.5f;  // for such an area just after the name
constexpr float kBefore = 0.7f, kNearby = 0.5f;                    // their shares, if it is elsewhere
constexpr float kRightKind = 2, kOtherKind = 1;                    // for Xã or P. before it
constexpr float kSetOff = 1.5f, kCapitals = 1.5f, kLowerCase = -2, kOneWord = -2.5f, kFurtherWord = 0.5f;
constexpr float kAddressField = 2, kChance = 2.5f;  // what is left after kChance counts
constexpr float kWholeField = 6;                    // for a cell of addresses that holds nothing else
constexpr float kStreetSign = 10;                   // for Đ., which the models have hardly met
constexpr uint32_t kNearTokens = 14;
constexpr uint8_t kStreet = 0;

// One way to read some tokens as one listed place.
struct Mention {
  uint32_t first, end;  // with the word for its kind
  const Gazetteer::Match *kind, *name;
  const Gazetteer::Entry* entry;
  float form, upward = 0, downward = 0;  // points: for how it is written, for its parents, and for its children

  float points() const { return form + upward + downward - kChance; }
};

class Reader {
 public:
  Reader(const Gazetteer& gazetteer, const Sentence& sentence, const std::vector<uint64_t>& keys, bool is_address)
      : gazetteer_(gazetteer), sentence_(sentence), keys_(keys), is_address_(is_address), words_before_(1) {
    for (size_t i = 0; i < keys.size(); ++i) words_before_.push_back(words_before_.back() + is_word(i));
    gazetteer.find_all(sentence.text, sentence.tokens, keys, matches_);
    for_each_mention([&](const Mention& mention) {
      if (mention.entry->self) areas_.push_back(mention);
    }, [](const Gazetteer::Match&, const Gazetteer::Entry& entry) { return entry.self; });
  }

  // For each span, the spellings with the most points.
  std::vector<Mention> best() {
    std::vector<Mention> found;
    if (areas_.empty() && !is_address_) return found;
    for (Mention& area : areas_) link(area);
    for_each_mention([&](Mention mention) {
      link(mention);
      if (counts(mention)) found.push_back(mention);
    }, [&](const Gazetteer::Match& name, const Gazetteer::Entry& entry) {
      return !entry.self && (is_address_ || has_ancestor(name, entry));
    });
    std::copy_if(areas_.begin(), areas_.end(), std::back_inserter(found), [&](const Mention& area) { return counts(area); });

    std::stable_sort(found.begin(), found.end(), [](auto& left, auto& right) { return left.points() > right.points(); });
    std::vector<Mention> kept;
    for (const Mention& mention : found) {
      const auto beats = [&](const Mention& better) {
        if (better.first > mention.first || better.end < mention.end) return false;
        if (better.name == mention.name && better.first == mention.first) return true;
        // What was typed with marks may be the less likely of two listed spellings.
        const bool same_words = better.name->first == mention.name->first && better.end == mention.end;
        return better.points() > mention.points() && !(same_words && sentence_.marked_words);
      };
      if (std::none_of(kept.begin(), kept.end(), beats)) kept.push_back(mention);
    }
    return kept;
  }

 private:
  bool is_word(size_t token) const { return sentence_.readings[token].spelling; }
  bool counts(const Mention& mention) const {
    return (mention.upward || mention.downward || is_address_) && mention.points() > 0;
  }

  template <class Visit, class Wanted>
  void for_each_mention(Visit visit, Wanted wanted) const {
    for (const Gazetteer::Match& name : matches_) {
      for (auto* entry = gazetteer_.entries_begin(name.spelling); entry != gazetteer_.entries_end(name.spelling); ++entry) {
        if (!entry->is_place() || !wanted(name, *entry)) continue;
        visit({name.first, name.end, nullptr, &name, entry, form(name, name.first)});
        const bool dotted = name.first && sentence_.tokens[name.first - 1].in(sentence_.text) == ".";
        for (auto* kind = &name; kind-- != matches_.data() && kind->first + 4 >= name.first;) {
          if (kind->end + dotted != name.first) continue;
          if (const float points = kind_points(*kind, *entry)) {
            visit({kind->first, name.end, kind, &name, entry, points + form(name, kind->first)});
          }
        }
      }
    }
  }

  float kind_points(const Gazetteer::Match& kind, const Gazetteer::Entry& place) const {
    float points = 0;
    for (auto* entry = gazetteer_.entries_begin(kind.spelling); entry != gazetteer_.entries_end(kind.spelling); ++entry) {
      if (entry->is_place() || entry->level != place.level) continue;
      points = std::max(points, entry->kind == place.kind ? kRightKind : kOtherKind);
    }
    return points;
  }

  float form(const Gazetteer::Match& name, uint32_t first) const {
    const uint32_t size = name.end - name.first;
    float points = size == 1 ? kOneWord : kFurtherWord * float(size - 2);
    points += kSetOff / 2 * float((!first || !is_word(first - 1)) + (name.end == keys_.size() || !is_word(name.end)));
    if (is_address_) return points + kAddressField + (!first && name.end == keys_.size() ? kWholeField : 0);
    const CaseEvidence letter_case = sentence_.readings[name.end - 1].letter_case;
    return points + (letter_case == kCapitalised ? kCapitals : letter_case == kLowerAmongCapitals ? kLowerCase : 0);
  }

  // 0 unless the area is above the place.
  float kinship(const Gazetteer::Entry& place, uint16_t area) const {
    const Gazetteer::Area& within = gazetteer_.area(place.within);
    if (area == place.within) return kParent;
    const float share = place.level == kStreet ? kBefore : 1;  // a city has thousands of streets
    if (area == within.parent) return share * kGrandparent;
    return area == within.successor || area == gazetteer_.area(within.parent).successor ? share * kSuccessor : 0;
  }

  // The areas that may be near enough to a name, directly or through its district.
  std::pair<Mention*, Mention*> areas_around(const Gazetteer::Match& name) {
    Mention *begin = areas_.data(), *end = begin + areas_.size();
    begin = std::partition_point(begin, end, [&](const Mention& area) { return area.name->first + 2 * kNearTokens < name.first; });
    return {begin, std::partition_point(begin, end, [&](const Mention& area) { return area.name->first < name.end + 2 * kNearTokens; })};
  }

  bool has_ancestor(const Gazetteer::Match& name, const Gazetteer::Entry& place) {
    const auto [begin, end] = areas_around(name);
    return std::any_of(begin, end, [&](const Mention& area) { return kinship(place, area.entry->self); });
  }

  float nearness(uint32_t first, uint32_t end, const Mention& area) const {
    const bool after = area.first >= end;
    if (!after && area.end > first) return 0;
    const uint32_t from = after ? end : area.end, to = after ? area.first : first;
    if (to - from > kNearTokens) return 0;
    return words_before_[to] > words_before_[from] ? kNearby : after ? 1 : kBefore;
  }

  // Finds the district and the province that speak best for a place. The province may follow the district.
  void link(Mention& place) {
    uint32_t end = place.end;
    float nearest = 0;
    Mention* linked[2] = {};
    float points[2] = {};
    for (const bool province : {false, true}) {
      for (auto [area, last] = areas_around(*place.name); area != last; ++area) {
        const float related = province == !area->entry->within ? kinship(*place.entry, area->entry->self) : 0;
        if (!related) continue;
        const float near = std::max(nearness(place.first, place.end, *area), nearest * nearness(place.first, end, *area));
        if (near * related > points[province]) points[province] = near * related, linked[province] = area;
      }
      if (!province && linked[0]) nearest = points[0] / kParent, end = std::max(end, linked[0]->end);
    }
    place.upward = points[0] + points[1];
    for (const bool province : {false, true}) {
      if (linked[province]) linked[province]->downward = std::max(linked[province]->downward, std::min(points[province], place.points()));
    }
  }

  const Gazetteer& gazetteer_;
  const Sentence& sentence_;
  const std::vector<uint64_t>& keys_;
  const bool is_address_;
  std::vector<uint32_t> words_before_;
  std::vector<Gazetteer::Match> matches_;
  std::vector<Mention> areas_;  // in the order of their names
};

class Places : public Source {
 public:
  Places(const PlaceLists& lists, float weight, bool is_address) : gazetteer_(lists), weight_(weight), is_address_(is_address) {}

 private:
  void offer(const Sentence& sentence, EditLattice& lattice) const override {
    std::vector<uint64_t> keys(sentence.size());
    for (size_t i = 0; i < keys.size(); ++i) keys[i] = Gazetteer::key_of(sentence.text, sentence.tokens[i]);
    if (!is_address_ && !gazetteer_.may_name_an_area(keys)) return;
    Reader reader(gazetteer_, sentence, keys, is_address_);
    static const Marks kNoMarks, kStroked = [] {
      Marks marks;
      marks.shapes = kStroke;
      return marks;
    }();
    std::vector<const Marks*> marks;
    uint32_t last_place = 0;
    for (const Mention& mention : reader.best()) {
      last_place = std::max(last_place, mention.first);
      marks.assign(mention.end - mention.first, &kNoMarks);
      for (const Gazetteer::Match* part : {mention.kind, mention.name}) {
        if (!part) continue;
        const Marks* listed = gazetteer_.marks(part->spelling);
        for (uint32_t i = part->first; i < part->end; ++i) {
          if (keys[i]) marks[i - mention.first] = listed++;
        }
      }
      offer_spelling(sentence, mention.first, marks, weight_ * mention.points(), kPlaceKind, lattice);
    }
    for (size_t i = 0; i + 2 < (is_address_ ? keys.size() : last_place + 1); ++i) {
      if (abbreviates_street(sentence, i)) offer_spelling(sentence, i, {&kStroked}, weight_ * kStreetSign, kPlaceKind, lattice);
    }
  }

  // Đ. for đường, after a house's number. After a word it is a block or an initial, and first in a line a quiz's answer.
  bool abbreviates_street(const Sentence& sentence, size_t token) const {
    const auto is = [&](size_t at, std::string_view text) { return sentence.tokens[at].in(sentence.text) == text; };
    if (!(is(token, "D") || is(token, "d")) || !is(token + 1, ".")) return false;
    if (!token) return is_address_;
    return is_ascii_digit(sentence.text[sentence.tokens[token - 1 - (token > 1 && is(token - 1, ","))].begin]);
  }

  const Gazetteer gazetteer_;
  const float weight_;
  const bool is_address_;
};

}  // namespace

std::shared_ptr<const Source> place_source(const PlaceLists& lists, float weight, bool is_address) {
  return std::make_shared<Places>(lists, weight, is_address);
}

}  // namespace chuviet
