#include "text/bracket_keys.h"

#include <algorithm>

#include "text/keystrokes.h"

namespace chuviet {
namespace {

struct Run {
  size_t first, end;  // tokens
  Word word;
  bool is_keys;
};

std::optional<Word> syllable_of(std::string_view keys) {
  if (std::none_of(keys.begin(), keys.end(), is_ascii_letter)) return {};
  const auto keyed = press_keys(keys, InputMethod::telex);
  if (!keyed || !keyed->word.syllable() || keyed->word.letter_case() == Case::mixed) return {};
  return keyed->word;
}

std::vector<Run> runs_with_brackets(std::string_view text, const std::vector<Token>& tokens) {
  const auto is_part = [&](const Token& token) {
    return token.kind == TokenKind::word || (token.end == token.begin + 1 && is_one_of(text[token.begin], kBracketKeys));
  };
  std::vector<Run> runs;
  size_t open = 0, last_opener = std::string_view::npos;
  for (size_t first = 0, end = 1; first < tokens.size(); first = end++) {
    if (!is_part(tokens[first])) continue;
    while (end < tokens.size() && tokens[end].begin == tokens[end - 1].end && is_part(tokens[end])) ++end;
    const std::string_view keys = text.substr(tokens[first].begin, tokens[end - 1].end - tokens[first].begin);
    if (keys.find_first_of(kBracketKeys) == keys.npos) continue;
    const bool closes = open && keys.find_first_of("]}") != keys.npos;
    if (const auto word = closes ? std::nullopt : syllable_of(keys)) {
      if (keys.find_first_of("[{") != keys.npos) last_opener = runs.size();
      runs.push_back({first, end, *word, true});
      continue;
    }
    for (const char key : keys) {
      if (is_one_of(key, "[{")) ++open;
      else if (is_one_of(key, "]}") && open) --open;
      else if (is_one_of(key, "]}") && last_opener < runs.size()) runs[last_opener].is_keys = false;
    }
  }
  return runs;
}

}  // namespace

std::vector<Token> join_bracket_keys(std::string_view text, const std::vector<Token>& tokens) {
  std::vector<Token> joined;
  joined.reserve(tokens.size());
  size_t copied = 0;
  for (const Run& run : runs_with_brackets(text, tokens)) {
    if (!run.is_keys) continue;
    joined.insert(joined.end(), tokens.begin() + copied, tokens.begin() + run.first + 1);
    joined.back().end = tokens[run.end - 1].end;
    joined.back().kind = TokenKind::word;
    joined.back().word = run.word;
    copied = run.end;
  }
  joined.insert(joined.end(), tokens.begin() + copied, tokens.end());
  return joined;
}

}  // namespace chuviet
