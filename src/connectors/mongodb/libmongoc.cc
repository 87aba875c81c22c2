#include "connectors/mongodb/libmongoc.h"

#include <unistd.h>

#include "io/shared_library.h"

namespace weir::connectors::mongodb {

const Result<Libmongoc>& LoadLibmongoc() {
  static const Result<Libmongoc> kLoaded = []() -> Result<Libmongoc> {
    WEIR_ASSIGN_OR_RETURN(const auto library, SharedLibrary::Load("libmongoc-1.0.so.0"));
    Libmongoc mongoc;
#define WEIR_FIND(name) WEIR_RETURN_IF_ERROR(library.Find("mongoc_" #name, mongoc.name));
    WEIR_MONGOC_FUNCTIONS(WEIR_FIND)
#undef WEIR_FIND
#define WEIR_FIND(name) WEIR_RETURN_IF_ERROR(library.Find("bson_" #name, mongoc.bson.name));
    WEIR_BSON_FUNCTIONS(WEIR_FIND)
#undef WEIR_FIND
    mongoc.log_set_handler(nullptr, nullptr);  // its warnings quote the URL
    mongoc.init();
    // It publishes counters there, which only mongoc_cleanup would remove.
    unlink(Format("/dev/shm/mongoc-{}", getpid()).c_str());
    return mongoc;
  }();
  return kLoaded;
}

}  // namespace weir::connectors::mongodb
