// Calls in Thrift's binary protocol, with libthrift and its exceptions kept inside. A struct is
// given as the numbers of the members that matter, and the others are passed over.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "connectors/ddl/hive_table.h"
#include "net/stream.h"

namespace weir::connectors::hive {

// A member of a struct that is sent.
struct Argument {
  using Struct = std::vector<Argument>;

  int16_t id;
  std::variant<std::string, std::span<const std::string>, std::vector<int32_t>, Struct> value;
};

// Where a member of a struct that is received goes.
struct Slot {
  using Struct = std::vector<Slot>;
  // Makes room for one more of a list's structs.
  using List = std::function<Struct()>;

  int16_t id;
  std::variant<std::string*, int32_t*, std::vector<std::string>*, ddl::Parameters*, Struct, List>
      target;
};

class Rpc {
 public:
  explicit Rpc(net::Stream stream);
  ~Rpc();

  // `result` has the id 0. An exception that the call declares is kInvalid, and a call that the
  // server does not have is kUnsupported. After kIo or kLimit the connection is of no further use;
  // `may_pass` then says whether a new one could succeed.
  Status Call(const std::string& method, const Argument::Struct& arguments, const Slot& result,
              bool& may_pass);

 private:
  class Codec;
  std::unique_ptr<Codec> codec_;
};

}  // namespace weir::connectors::hive
