// The page's own words. The address (#vi or #en) chooses the language, or else the browser's does.

const WORDS = {
  vi: {
    language: "Ngôn ngữ",
    headline: "Cứ gõ không dấu,",
    headlineEnd: "dấu sẽ tự về.",
    modes: "Việc cần làm",
    restoreMode: "Thêm dấu",
    repairMode: "Sửa lỗi",
    typed: "Bạn gõ",
    example: "Thử ví dụ",
    suggestions: "Gợi ý từ tiếp theo",
    restored: "Có dấu",
    repaired: "Đã sửa",
    changes: "Những chỗ đã sửa",
    changesEmpty: "Chữ viết tắt, dấu sai, khoảng trắng và lỗi phông chữ. Bỏ chọn một chỗ để giữ nguyên như bạn gõ.",
    moreChanges: "Những chỗ còn lại được tô màu trong kết quả.",
    chat: "viết tắt",
    marks: "chính tả",
    spacing: "khoảng trắng",
    encoding: "bảng mã",
    copy: "Sao chép",
    copied: "Đã sao chép",
    notCopied: "Trình duyệt không cho sao chép. Hãy bôi đen kết quả và tự sao chép.",
    hint: "Chữ gạch chân là chữ chưa chắc. Bấm vào để chọn cách viết khác.",
    doubts: "Số chữ chưa chắc",
    forms: "Các cách viết",
    entities: "Tên riêng",
    entitiesEmpty: "Tên người, địa danh và tổ chức, kể cả tên nằm trong tên khác.",
    words: "Tách từ",
    wordsEmpty: "Những tiếng nào đi với nhau thành một từ.",
    privacy: "Văn bản chỉ được gửi tới máy chủ này và không được lưu lại.",
    docs: "Tài liệu API",
    tooLong: "Văn bản quá dài cho trang này. Hãy chia nhỏ, hoặc dùng lệnh chuviet.",
    busy: "Máy chủ đang bận. Hãy thử lại sau giây lát.",
    failed: "Máy chủ không trả lời được. Hãy kiểm tra xem chuviet serve còn chạy không.",
    retry: "Thử lại",
    labels: { PER: "người", LOC: "địa danh", ORG: "tổ chức", MISC: "khác" },
  },
  en: {
    language: "Language",
    headline: "Type Vietnamese bare,",
    headlineEnd: "get the marks back.",
    modes: "What to do",
    restoreMode: "Add marks",
    repairMode: "Repair",
    typed: "You type",
    example: "Try an example",
    suggestions: "Suggested next words",
    restored: "With marks",
    repaired: "Repaired",
    changes: "Changes",
    changesEmpty: "Short forms, wrong marks, spacing and broken encodings. Untick a change to keep what you typed.",
    moreChanges: "The other changes are highlighted in the result.",
    chat: "chat",
    marks: "marks",
    spacing: "spacing",
    encoding: "encoding",
    copy: "Copy",
    copied: "Copied",
    notCopied: "The browser refused to copy. Select the result and copy it yourself.",
    hint: "Underlined syllables are doubtful. Click one to choose another spelling.",
    doubts: "Doubtful syllables",
    forms: "Spellings",
    entities: "Names",
    entitiesEmpty: "People, places and organisations, and the names within names.",
    words: "Words",
    wordsEmpty: "Which syllables go together as one word.",
    privacy: "Your text goes only to this server, which keeps none of it.",
    docs: "API docs",
    tooLong: "This text is too long for the page. Split it, or use the chuviet command.",
    busy: "The server is busy. Try again in a moment.",
    failed: "The server could not answer. Check that chuviet serve is still running.",
    retry: "Try again",
    labels: { PER: "person", LOC: "place", ORG: "organisation", MISC: "other" },
  },
};

const root = document.documentElement;

/** Give an element one of the page's phrases, now and after any change of language. */
export function say(element, phrase) {
  element.dataset.say = phrase;
  element.textContent = wording(phrase);
  return element;
}

export const wording = (phrase) => WORDS[root.lang][phrase];

/** A user's own tagger may have other labels. */
export const labelName = (label) => (Object.hasOwn(wording("labels"), label) ? wording("labels")[label] : label);

export function applyLanguage() {
  const wanted = [location.hash.slice(1), ...navigator.languages.map((tag) => tag.split("-")[0])];
  root.lang = wanted.find((code) => Object.hasOwn(WORDS, code)) ?? "en";
  for (const element of document.querySelectorAll("[data-say]")) say(element, element.dataset.say);
  for (const element of document.querySelectorAll("[data-label]")) {
    element.setAttribute("aria-label", wording(element.dataset.label));
  }
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.lang === root.lang);
  }
}
