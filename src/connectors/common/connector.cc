#include "connectors/common/connector.h"

namespace weir::connectors {

std::string SubjectOf(const Name& name) {
  std::string subject;
  for (const std::string& part : name) {
    if (&part != &name.front()) subject += '.';
    // A path, which is a name of one part, keeps its dots. "@2" would be taken for a version.
    const bool is_path = name.size() == 1 && part.contains('/');
    if (is_path || (!part.empty() && part.find_first_of(".`@:") == part.npos)) {
      subject += part;
      continue;
    }
    subject += '`';
    for (const char c : part) subject.append(c == '`' ? 2 : 1, c);
    subject += '`';
  }
  return subject;
}

Name NameOfSubject(std::string_view subject) {
  if (subject.find('/') < subject.find_first_of(".`")) return {std::string(subject)};
  Name name(1);
  bool is_quoted = false;
  for (size_t i = 0; i < subject.size(); ++i) {
    if (is_quoted && subject.substr(i, 2) == "``") {
      name.back() += subject[i++];
    } else if (subject[i] == '`') {
      is_quoted = !is_quoted;
    } else if (subject[i] == '.' && !is_quoted) {
      name.emplace_back();
    } else {
      name.back() += subject[i];
    }
  }
  return name;
}

Name Below(Name parent, std::string child) {
  parent.push_back(std::move(child));
  return parent;
}

}  // namespace weir::connectors
