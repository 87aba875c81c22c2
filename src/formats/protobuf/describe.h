#pragma once

#include "base/json.h"

namespace google::protobuf {
class FileDescriptor;
class FileDescriptorProto;
}  // namespace google::protobuf

namespace weir::protobuf {

// A file's tree (see tree.h). `file` gives what is resolved, and `parsed` what was written.
Json Describe(const google::protobuf::FileDescriptor& file,
              const google::protobuf::FileDescriptorProto& parsed);

}  // namespace weir::protobuf
