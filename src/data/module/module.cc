#include "data/module/module.h"

#include <dlfcn.h>

namespace weir::data {

Result<const Module*> LoadModule() {
  void* library = dlopen(WEIR_MODULE_FILE, RTLD_LAZY | RTLD_LOCAL);
  const void* module = library == nullptr ? nullptr : dlsym(library, "weir_data_module");
  if (module != nullptr) return static_cast<const Module*>(module);
  return Fail(ErrorKind::kIo, "the part of Weir that reads data files cannot be loaded: {}",
              dlerror());
}

}  // namespace weir::data
