// A library that is loaded at its first use, so that commands that never need it do not wait for
// it.
#pragma once

#include "base/result.h"

namespace weir {

// It is never unloaded.
class SharedLibrary {
 public:
  // `file` is looked for as the libraries that Weir links are.
  static Result<SharedLibrary> Load(const char* file);

  template <typename T>
  Status Find(const char* symbol, T*& target) const {
    WEIR_ASSIGN_OR_RETURN(void* address, Address(symbol));
    target = reinterpret_cast<T*>(address);
    return {};
  }

 private:
  explicit SharedLibrary(void* handle) : handle_(handle) {}
  Result<void*> Address(const char* symbol) const;

  void* handle_;
};

}  // namespace weir
