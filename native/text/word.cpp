#include "text/word.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace chuviet {
namespace {

std::vector<std::string> split_options(std::string_view list) {
  std::vector<std::string> options(1);
  for (char byte : list) {
    if (byte == '|') options.emplace_back();
    else options.back() += byte;
  }
  return options;
}

constexpr std::string_view kOnsets = "|b|c|ch|d|đ|g|gh|gi|h|k|kh|l|m|n|ng|ngh|nh|p|ph|qu|r|s|t|th|tr|v|x";

// Each nucleus, with its glide if it has one, and the codas that it takes.
constexpr std::pair<std::string_view, std::string_view> kRimes[] = {
    {"a", "|c|ch|i|m|n|ng|nh|o|p|t|u|y"},
    {"ă", "c|m|n|ng|p|t"},
    {"â", "c|m|n|ng|p|t|u|y"},
    {"e", "|c|m|n|ng|o|p|t"},
    {"ê", "|ch|m|n|nh|p|t|u"},
    {"i", "|ch|m|n|nh|p|t|u"},
    {"ia", ""},
    {"iê", "c|m|n|ng|p|t|u"},
    {"o", "|c|i|m|n|ng|p|t"},
    {"oo", "c|ng"},
    {"ô", "|c|i|m|n|ng|p|t"},
    {"ơ", "|i|m|n|p|t"},
    {"u", "|c|i|m|n|ng|p|t"},
    {"ua", ""},
    {"uô", "c|i|m|n|ng|t"},
    {"ư", "|c|i|m|n|ng|t|u"},
    {"ưa", ""},
    {"ươ", "c|i|m|n|ng|p|t|u"},
    {"y", ""},
    {"yê", "m|n|ng|t|u"},
    {"oa", "|c|ch|i|m|n|ng|nh|o|p|t|y"},
    {"oă", "c|m|n|ng|p|t"},
    {"oe", "|m|n|o|t"},
    {"uâ", "n|ng|t|y"},
    {"uê", "|ch|n|nh|t"},
    {"uơ", ""},
    {"uy", "|ch|n|nh|p|t|u"},
    {"uya", ""},
    {"uyê", "n|t"},
};

// c/k, g/gh and ng/ngh are one sound each, spelled by whether a front vowel follows.
bool spelled_together(const std::string& onset, const std::string& nucleus) {
  const char first = strip_marks(nucleus)[0];
  const bool front = first == 'e' || first == 'i' || first == 'y';
  if (onset == "k" || onset == "gh" || onset == "ngh") return front;
  if (onset == "c" || onset == "g" || onset == "ng") return !front;
  return true;
}

struct Inventory {
  std::unordered_map<std::string, Syllable> toneless;
  std::unordered_set<std::string> bare;

  Inventory() {
    for (const std::string& onset : split_options(kOnsets)) {
      for (const auto& [nucleus, codas] : kRimes) {
        if (!spelled_together(onset, std::string(nucleus))) continue;
        // gi and qu share their last letter with the nucleus: gìn, quýt.
        const bool shared = (onset == "gi" || onset == "qu") && nucleus[0] == onset[1];
        for (const std::string& coda : split_options(codas)) {
          const std::string spelling = onset + std::string(nucleus.substr(shared)) + coda;
          toneless.emplace(spelling, Syllable{onset, std::string(nucleus), coda, kLevel});
          bare.insert(strip_marks(spelling));
        }
      }
    }
  }
};

const Inventory& inventory() {
  static const Inventory built;
  return built;
}

}  // namespace

bool Word::parse(std::string_view text) {
  size = 0;
  for (size_t at = 0; at < text.size();) {
    if (size == kMaxLetters) return false;
    letters[size] = read_letter(text, at);
    if (!letters[size++].base) return false;
  }
  return size > 0;
}

bool Word::marked() const {
  return std::any_of(letters, letters + size, [](Letter letter) { return letter.marked(); });
}

Case Word::letter_case() const {
  int capitals = 0;
  for (int i = 0; i < size; ++i) capitals += letters[i].upper;
  if (!capitals) return Case::lower;
  if (capitals == 1 && letters[0].upper) return Case::title;
  return capitals == size ? Case::upper : Case::mixed;
}

std::string Word::bare() const {
  std::string text;
  for (int i = 0; i < size; ++i) text += letters[i].base;
  return text;
}

void Word::append_to(std::string& out) const {
  for (int i = 0; i < size; ++i) append_letter(out, letters[i]);
}

int Word::tone_position() const {
  int position = -1;
  for (int i = 0; i < size; ++i) {
    if (!letters[i].tone) continue;
    if (position >= 0) return -1;
    position = i;
  }
  return position;
}

void Word::place_tone(TonePlacement placement) {
  const int typed = tone_position();
  if (typed < 0) return;
  int first = 0;
  while (!letters[first].vowel()) ++first;
  int end = first;
  while (end < size && letters[end].vowel()) ++end;
  if (std::any_of(letters + end, letters + size, [](Letter l) { return l.vowel(); })) return;
  if (first == 1 && end > 2) {
    const char initial = letters[0].base, glide = letters[1].base;
    first += (initial == 'q' && glide == 'u') || (initial == 'g' && glide == 'i');
  }

  int target = end < size ? end - 1 : std::max(first, end - 2);
  if (placement == TonePlacement::modern && end == size && end - first == 2) {
    const char glide = letters[first].base, vowel = letters[first + 1].base;
    target += (glide == 'o' && (vowel == 'a' || vowel == 'e')) || (glide == 'u' && vowel == 'y');
  }
  for (int i = first; i < end; ++i) {
    if (letters[i].shape) target = i;
  }
  std::swap(letters[typed].tone, letters[target].tone);
}

void Word::fold() {
  for (int i = 0; i < size; ++i) letters[i].upper = false;
  place_tone(TonePlacement::traditional);
}

std::optional<Syllable> Word::syllable() const {
  std::string spelling;
  uint8_t tone = kLevel;
  for (int i = 0; i < size; ++i) {
    if (letters[i].tone && tone) return {};
    tone |= letters[i].tone;
    append_letter(spelling, {letters[i].base, letters[i].shape});
  }
  const auto found = inventory().toneless.find(spelling);
  if (found == inventory().toneless.end()) return {};
  Syllable parts = found->second;
  const bool stopped = parts.coda == "c" || parts.coda == "ch" || parts.coda == "p" || parts.coda == "t";
  if (stopped && tone != kAcute && tone != kDot) return {};
  parts.tone = tone;
  return parts;
}

bool Word::well_spelled() const {
  for (TonePlacement placement : {TonePlacement::traditional, TonePlacement::modern}) {
    Word placed = *this;
    placed.place_tone(placement);
    if (placed.tone_position() == tone_position()) return syllable().has_value();
  }
  return false;
}

bool Word::could_be_syllable() const { return inventory().bare.count(bare()); }

}  // namespace chuviet
