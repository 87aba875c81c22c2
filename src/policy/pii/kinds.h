// The kinds of personal data, and what gives each away.
#pragma once

#include <span>
#include <string_view>

namespace weir::policy {

// What a value of a kind can be stored as. Text and bytes hold any.
enum class Storage { kText, kWholeNumber, kDate, kRealNumber, kSymbol };

// A name's last words say what it is: `work_email` is an address, and `email_count` is not. Lists
// are parted by spaces, and a phrase is written without them, so that "firstname" stands for
// `first_name`, `firstName` and `FIRSTNAME`.
struct PiiKind {
  std::string_view name;
  Storage storage = Storage::kText;
  std::string_view phrases;        // enough by themselves
  std::string_view vague_phrases;  // only where they belong to one of `owners`
  std::string_view owners;         // the word before, or the last of the enclosing struct or table
  std::string_view types;          // a string's format, or the source's name for the type
  std::string_view ff1_alphabet;   // empty if its values can be too short or too varied for FF1
  bool things_have_it = false;     // so that it is not personal in a table of servers or shops
};

// Of two that match, the earlier one wins.
std::span<const PiiKind> PiiKinds();

// The kind of a field that its source marks as personal, and that nothing else is known of.
inline constexpr std::string_view kTaggedKind = "tagged";

}  // namespace weir::policy
