#include "io/shared_library.h"

#include <dlfcn.h>

namespace weir {

Result<SharedLibrary> SharedLibrary::Load(const char* file) {
  if (void* handle = dlopen(file, RTLD_LAZY | RTLD_LOCAL)) return SharedLibrary(handle);
  return Fail(ErrorKind::kIo, "{} cannot be loaded: {}", file, dlerror());
}

Result<void*> SharedLibrary::Address(const char* symbol) const {
  if (void* address = dlsym(handle_, symbol)) return address;
  return Fail(ErrorKind::kIo, "a library is of the wrong version: {}", dlerror());
}

}  // namespace weir
