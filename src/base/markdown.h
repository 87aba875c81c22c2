// Users' text inside GitHub-flavoured Markdown, where it must stay text.
#pragma once

#include <string>
#include <string_view>

namespace weir {

// For a paragraph, a heading, a list item or a table cell. The result is one line, with no markup,
// link, mention or HTML in it.
std::string EscapeMarkdown(std::string_view text);

// A code span on one line, safe in a table cell and outside one. Empty for empty text.
std::string MarkdownCode(std::string_view text);

// A fenced block that nothing in `text` can close, with a final newline.
std::string MarkdownFence(std::string_view text, std::string_view language);

}  // namespace weir
