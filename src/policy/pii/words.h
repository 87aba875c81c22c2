// Names and docs as lower-case English words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weir::policy {

using Words = std::vector<std::string>;

// "billingIPAddress2" and "BILLING_IP_ADDRESS_2" are both billing, ip, address. Digits part words.
Words SplitWords(std::string_view name);

// What a doc says that its field is: the words before the first preposition, clause or stop.
Words OpeningPhrase(std::string_view doc);

// Whether `list`, whose words are parted by spaces, has `word` or its singular.
bool Lists(std::string_view list, std::string_view word);

}  // namespace weir::policy
