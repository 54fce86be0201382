#include "repair/pass.h"

#include <algorithm>

#include "repair/sources/sources.h"

namespace chuviet {
namespace {

// A search covers no more than this, so time and memory stay linear.
constexpr size_t kMaxTokens = 512, kWindowBytes = 2000;
// Wider than the restorer's, as a change pays its cost before the next word can speak for it.
constexpr SearchOptions kTokenSearch{10, 5}, kMarkSearch{10, 6}, kRivalsSearch{32, 9};

bool changes_text(const Edit& edit) { return edit.changes() || edit.kind == kSpacingKind; }

// The text with the capitals of what it replaces, and the sentence's Unicode form.
std::string written_like(std::string_view text, std::string_view typed, bool shouted, bool decomposed) {
  size_t letters = 0, capitals = 0;
  bool first_capital = false;
  for (size_t at = 0; at < typed.size();) {
    const Letter letter = read_letter(typed, at);
    const char32_t other = letter.base ? 0 : read_char(typed, at);
    if (!letter.base && other < 0xC0) continue;
    // Latin-1 has its capitals first, and Latin Extended-A has each before its small letter.
    const bool upper = letter.base     ? letter.upper
                       : other < 0x100 ? other < 0xDF
                                       : !(other & 1) != (other > 0x1CC && other < 0x1DD);
    if (!letters++) first_capital = upper;
    capitals += upper;
  }
  const bool all_capitals = capitals && capitals == letters && (letters > 1 || shouted);
  std::string out;
  for (size_t at = 0; at < text.size();) {
    const bool first = !at;
    Letter letter = read_letter(text, at);
    letter.upper |= all_capitals || (first && first_capital);
    if (letter.base) append_letter(out, letter, decomposed);
    else out += text[at++];
  }
  return out;
}

std::string text_of(const Sentence& sentence, const Edit& edit, bool shouted) {
  const std::string_view typed = sentence.text.substr(edit.begin, edit.end - edit.begin);
  if (edit.text) return written_like(*edit.text, typed, shouted, sentence.decomposed);
  if (!edit.marks) return ' ' + std::string(typed);
  Word word;
  word.parse(typed);
  std::string out;
  Word modern = word;
  modern.place_tone(TonePlacement::modern);
  if (modern.tone_position() == word.tone_position() && word.syllable() && edit.marks->shapes == Marks(word).shapes) {
    write_edit(sentence.text, edit, sentence.decomposed, out);  // khoẽ becomes khoẻ, not khỏe
    return out;
  }
  word = edit.marks->on(word);
  for (int i = 0; i < word.size; ++i) append_letter(out, word.letters[i], sentence.decomposed);
  return out;
}

bool same_change(const Edit& one, const Edit& other) {
  if (one.begin != other.begin || !changes_text(other) || !one.text != !other.text || !one.marks != !other.marks)
    return false;
  if (one.text) return one.end == other.end && *one.text == *other.text;
  return !one.marks || *one.marks == *other.marks;
}

}  // namespace

void Pass::settle_tokens(std::string_view line, Style style, Changes& changes) {
  Sentence window(restorer_.model, restorer_.lexicon, 0, line);
  std::vector<Token> tokens;
  for (SentenceReader reader(line, kMaxTokens, SentenceReader::Escapes::skipped); reader.next(tokens);) {
    for (Token token : tokens) {
      if (!window.tokens.empty() && token.end - window.tokens.front().begin > 2 * kWindowBytes)
        settle_window(window, style, changes);
      // Anything longer is cut only if it starts as letters do, and so is no link, tag or path.
      const bool may_cut =
          token.kind == TokenKind::foreign || (token.kind == TokenKind::code && is_ascii_alnum(line[token.begin]));
      while (may_cut && token.end - token.begin > kWindowBytes) {
        window.tokens.push_back(token);
        token.begin = window.tokens.back().end =
            cut_between_syllables(line, token.begin + kWindowBytes, restorer_.lexicon);
        settle_window(window, style, changes);
      }
      window.tokens.push_back(token);
    }
    settle_window(window, style, changes);
  }
}

void Pass::settle_window(Sentence& sentence, Style style, Changes& changes) {
  sentence.read();
  evidence_.read(sentence, style);
  lattice_.clear(sentence.size());
  for (const auto offer : {offer_user_words, offer_lost_letters, offer_spaces, offer_respellings})
    offer(sentence, evidence_, lattice_);
  choose(sentence, kTokenSearch, evidence_.known.weights.by_ngrams.sharpness, changes);
  sentence.tokens.clear();
}

void Pass::mend_marks(std::string_view text, const std::vector<Style>& styles, const std::vector<Span>& settled,
                      Changes& changes) {
  // The network would trust any mark that it saw, so it reads the bare letters.
  const MarkScorer scorer = [&](const std::string& keys) { return restorer_.network(strip_marks(keys)); };
  NetworkScores network_scores(scorer, text, kMaxTokens, false);
  const float unknown = std::min(0.0f, restorer_.weights.unknown_word - restorer_.model.prob(0, kUnknown));
  Sentence sentence(restorer_.model, restorer_.lexicon, unknown, text);
  size_t line = 0, counted = 0;
  for (SentenceReader reader(text, kMaxTokens, SentenceReader::Escapes::skipped); reader.next(sentence.tokens);) {
    line += std::count(text.begin() + counted, text.begin() + sentence.node(0), '\n');
    counted = sentence.node(0);
    split_glued(text, sentence.tokens, sentence.glued_runs);
    sentence.read();
    if (restorer_.network) sentence.network_scores = network_scores.next(sentence.size());
    evidence_.read(sentence, styles[line], settled);
    lattice_.clear(sentence.size());
    offer_names_and_places(sentence);
    offer_mended_marks(sentence, evidence_, lattice_);
    choose(sentence, kMarkSearch, evidence_.known.weights.final.sharpness, changes);
  }
}

// The restorer's own sources know them. Their marks cost what this writer's other marks do.
void Pass::offer_names_and_places(Sentence& sentence) {
  float dropped = kFinished;
  for (size_t i = 0; i < sentence.size(); ++i) {
    if (evidence_[i].role == Role::kept) lattice_.claim(i);
    dropped = std::max(dropped, evidence_[i].dropped);
  }
  if (dropped == kFinished || in_another_language(sentence)) return;
  sentence.mark_cost = -evidence_.known.weights.final.dropped * dropped;
  // The last source gives each word its marks, which the repairer does for itself.
  for (size_t i = 0; i + 1 < restorer_.sources.size(); ++i) restorer_.sources[i]->offer(sentence, lattice_);
}

void Pass::choose(const Sentence& sentence, const SearchOptions& search, float sharpness, Changes& changes) {
  const std::vector<Edit>& edits = lattice_.edits();
  if (std::none_of(edits.begin(), edits.end(), changes_text)) return;
  lattice_.close(sentence.node(0), sentence.node(sentence.size()));
  std::vector<uint32_t> chosen = decoder_.decode(lattice_.words(), search).arcs;
  chosen.erase(std::remove_if(chosen.begin(), chosen.end(), [&](uint32_t arc) { return !changes_text(edits[arc]); }),
               chosen.end());

  std::vector<double> confidences(chosen.size(), !with_confidences_);
  if (with_confidences_ && !chosen.empty()) {
    Trellis trellis;
    std::vector<double> posteriors;
    decoder_.decode(lattice_.words(), kRivalsSearch, &trellis);
    for (Trellis::Edge& edge : trellis.edges) edge.score *= sharpness;
    trellis.posteriors(posteriors);
    for (size_t arc = 0; arc < edits.size(); ++arc) {
      const auto rival = std::partition_point(chosen.begin(), chosen.end(),
                                              [&](uint32_t one) { return edits[one].begin < edits[arc].begin; });
      if (rival != chosen.end() && same_change(edits[*rival], edits[arc]))
        confidences[rival - chosen.begin()] += posteriors[arc];
    }
  }
  for (size_t i = 0; i < chosen.size(); ++i) {
    const Edit& edit = edits[chosen[i]];
    std::string text = text_of(sentence, edit, evidence_.shouted);
    if (text == sentence.text.substr(edit.begin, edit.end - edit.begin)) continue;
    const char* kind = edit.kind == kNameKind || edit.kind == kPlaceKind ? kMarksKind : edit.kind;
    changes.push_back({edit.begin, edit.end, std::move(text), kind, std::min(confidences[i], 1.0)});
  }
}

}  // namespace chuviet
