// How names, strings and comments are spelt in a .proto file.
#pragma once

#include <string>
#include <string_view>

namespace weir::protobuf {

bool IsNameCharacter(char c);
// `name`, with _ for each character that Protobuf does not allow.
std::string MakeName(std::string_view name);
// "a.b" for "a.b.c".
std::string_view ScopeOf(std::string_view full_name);

// What Protobuf's JSON calls a field that has no json_name: "fooBar" for "foo_bar".
std::string JsonName(std::string_view name);
// "FooBar" for "foo_bar".
std::string PascalCase(std::string_view name);

// A string literal for any bytes. It is valid UTF-8.
std::string Quote(std::string_view bytes);

// What a comment can hold of `doc`: no control characters, and no space at the end of a line.
std::string CleanDoc(std::string_view doc);
// The doc in a comment as libprotobuf gives it, without the // or /* */.
std::string DocOfComment(std::string_view comment);

}  // namespace weir::protobuf
