// Where keys come from. Each process finds its own: they enter no plan, task, log or commit.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"
#include "contract/protection.h"
#include "guard/key.h"
#include "guard/tokenizer.h"

namespace weir {

// Looks in the key's variable, then in the folder WEIR_KEYS, then among the keys offered to it.
class KeyRing {
 public:
  // Adds a key from the host's own store. If it is malformed, that is an error once it is needed.
  void Offer(std::string_view name, std::string_view hex);

  // Valid as long as the ring is. kNotFound if no source has it; a malformed key is not passed
  // over.
  Result<const Key*> Find(std::string_view name);
  // Null for a method that needs none.
  Result<const Key*> KeyFor(const Protection& protection);
  Result<std::unique_ptr<Tokenizer>> TokenizerFor(const Protection& protection);

 private:
  std::map<std::string, Key, std::less<>> found_;
  std::map<std::string, Result<Key>, std::less<>> offered_;
};

}  // namespace weir
