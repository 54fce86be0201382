#include "repair/repairer.h"

#include <algorithm>

#include "repair/pass.h"
#include "repair/signs.h"

namespace chuviet {
namespace {

// Every piece between line feeds, so an empty last one too.
std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t at = 0; at <= text.size(); at += lines.back().size() + 1)
    lines.push_back(text.substr(at, text.find('\n', at) - at));
  return lines;
}

// Gathers the changes that one stage makes to each line in turn.
class Stage {
 public:
  // Gives the line with the changes made. They count its bytes from `origin`.
  std::string apply(std::string_view line, Changes::const_iterator change, Changes::const_iterator end,
                    size_t origin = 0) {
    std::string out;
    size_t copied = 0;
    for (; change != end; ++change) {
      const std::string_view kept = line.substr(copied, change->begin - origin - copied);
      (out += kept) += change->text;
      copied = change->end - origin;
      const size_t start = read_ += count_chars(kept);
      read_ += count_chars(line.substr(change->begin - origin, change->end - change->begin));
      changes.push_back({start, read_, change->text, change->kind, change->confidence});
    }
    read_ += count_chars(line.substr(copied)) + 1;
    return out += line.substr(copied);
  }

  Changes changes;  // in code points of the whole text

 private:
  size_t read_ = 0;
};

bool has_marks(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const Letter letter = read_letter(text, at);
    if (letter.marked()) return true;
    if (!letter.base) read_char(text, at);
  }
  return false;
}

// Appends where the words that `respelled` wrote lie, once the signs are `spaced` too.
void add_settled(const Changes& respelled, const Changes& spaced, size_t origin, std::vector<Span>& settled) {
  const auto growth = [](const Change& change) { return change.text.size() - (change.end - change.begin); };
  auto sign = spaced.begin();
  size_t shift = 0;
  const auto placed = [&](size_t offset) {
    for (; sign != spaced.end() && sign->end <= offset; ++sign) origin += growth(*sign);
    return origin + offset;
  };
  for (const Change& change : respelled) {
    const size_t begin = change.begin + shift;
    shift += growth(change);
    if (change.kind == kSpacingKind) continue;
    const size_t first = placed(begin);
    settled.emplace_back(first, placed(begin + change.text.size()));
  }
}

bool has_kept_word(std::string_view line, const UserWords& user_words) {
  if (user_words.empty()) return false;
  std::vector<Token> tokens;
  for (SentenceReader reader(line, 512); reader.next(tokens);) {
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (user_words.kept_end(line, tokens, i)) return true;
    }
  }
  return false;
}

}  // namespace

// Lines with all their changes made, but for those that still have no marks at all.
struct Repairer::Mended {
  std::vector<std::string> lines;
  std::vector<uint8_t> bare;

  std::string bare_lines() const {
    std::string text;
    for (size_t i = 0; i < lines.size(); ++i) {
      if (bare[i]) (text += lines[i]) += '\n';
    }
    return text;
  }
};

Repairer::Repairer(const Restorer& restorer, std::string_view table,
                   const std::vector<std::pair<std::string, std::string>>& user_words, const RepairWeights& weights,
                   RepairKinds kinds)
    : restorer_(restorer), known_{Spellings(restorer.model, table), UserWords(restorer.model, user_words),
                                  EnglishWords(restorer.lexicon), weights, kinds} {}

Repairer::Mended Repairer::mend(std::string_view text, std::vector<Changes>* stages) const {
  Pass pass(restorer_, known_, stages != nullptr);
  Stage tokens, signs, marks;
  Mended mended;
  Changes changes;
  std::string marked_lines;
  std::vector<Style> styles;
  std::vector<Span> settled;
  for (const std::string_view typed : lines_of(text)) {
    const Style style = known_.spellings.style(typed);
    Changes respelled, spaced;
    pass.settle_tokens(typed, style, respelled);
    std::string line = tokens.apply(typed, respelled.begin(), respelled.end());
    if (known_.kinds.spacing) space_signs(line, known_.user_words, spaced);
    line = signs.apply(line, spaced.begin(), spaced.end());
    const size_t earlier = settled.size();
    add_settled(respelled, spaced, marked_lines.size(), settled);
    const bool bare = settled.size() == earlier && !has_marks(line) && !has_kept_word(line, known_.user_words);
    mended.bare.push_back(known_.kinds.marks && bare);
    if (known_.kinds.marks && !bare) {
      (marked_lines += line) += '\n';
      styles.push_back(style);
    }
    mended.lines.push_back(std::move(line));
  }

  pass.mend_marks(marked_lines, styles, settled, changes);
  auto first = changes.cbegin();
  for (size_t i = 0, origin = 0; i < mended.lines.size(); ++i) {
    const size_t next = mended.bare[i] ? origin : origin + mended.lines[i].size() + 1;
    const auto end = std::find_if(first, changes.cend(), [&](const Change& change) { return change.begin >= next; });
    mended.lines[i] = marks.apply(mended.lines[i], first, end, origin);
    first = end;
    origin = next;
  }
  if (stages) *stages = {std::move(tokens.changes), std::move(signs.changes), std::move(marks.changes)};
  return mended;
}

std::string Repairer::repair(std::string_view text, const SearchOptions& search) const {
  const Mended mended = mend(text, nullptr);
  const std::string restored = restorer_.restore(mended.bare_lines(), search);
  const std::vector<std::string_view> restored_lines = lines_of(restored);
  std::string out;
  for (size_t i = 0, bare = 0; i < mended.lines.size(); ++i) {
    if (i) out += '\n';
    out += mended.bare[i] ? restored_lines[bare++] : mended.lines[i];
  }
  return out;
}

std::vector<Changes> Repairer::stages(std::string_view text, const SearchOptions& search) const {
  std::vector<Changes> stages;
  const Mended mended = mend(text, &stages);
  const std::vector<RestoredSyllable> syllables = restorer_.analyse(mended.bare_lines(), search, 1).syllables;
  Changes& restored = stages.emplace_back();
  auto syllable = syllables.begin();
  for (size_t i = 0, among_all = 0, among_bare = 0; i < mended.lines.size(); ++i) {
    const size_t size = count_chars(mended.lines[i]) + 1, shift = among_all - among_bare;
    among_all += size;
    among_bare += mended.bare[i] ? size : 0;
    for (; syllable != syllables.end() && syllable->start < among_bare; ++syllable) {
      if (!has_marks(syllable->text)) continue;
      restored.push_back(
          {syllable->start + shift, syllable->end + shift, syllable->text, kMarksKind, syllable->confidence});
    }
  }
  return stages;
}

}  // namespace chuviet
