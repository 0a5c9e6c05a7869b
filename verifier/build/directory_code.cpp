#include "build/directory_code.h"

#include <set>

#include "base/limits.h"
#include "base/memo.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

struct DirectoryCode {
  std::vector<Call> calls;
  std::map<std::string, std::string, std::less<>> variables;
  Strings modulePath;
};

class DirectoryReader {
 public:
  DirectoryReader(const std::string& directory, DirectoryCode& code) : directory_(directory), code_(code) {
    code_.variables["CMAKE_CURRENT_SOURCE_DIR"] = directory;
    code_.variables.try_emplace("CMAKE_SOURCE_DIR", directory);
  }

  void read(const std::string& file, size_t depth) {
    if (depth == limits::kIncludeDepth || !read_.insert(file).second) return;
    for (Call& call : callsIn(file)) {
      code_.variables["CMAKE_CURRENT_LIST_DIR"] = parentPath(file);
      for (std::string& argument : call.arguments) argument = expanded(argument);
      code_.calls.push_back(call);
      if (call.arguments.empty()) continue;
      assign(call.command, call.arguments);
      if (call.command == "include") read(includedFile(call.arguments.front()), depth + 1);
    }
  }

 private:
  std::string expanded(StringRef text) const {
    std::string result;
    for (size_t at = 0; (at = text.find("${")) != StringRef::npos && result.size() < limits::kPathBytes;) {
      const StringRef reference =
          text.substr(at, limits::kPathBytes).take_until([](char letter) { return letter == '}'; });
      const auto value = code_.variables.find(std::string_view(reference.substr(2)));
      const bool isKnown = value != code_.variables.end();
      result += cat(text.take_front(at), isKnown ? StringRef(value->second) : "${");
      text = text.substr(at + (isKnown ? reference.size() + 1 : 2));
    }
    return cat(result, text);
  }

  void assign(StringRef command, const Strings& arguments) {
    auto& variables = code_.variables;
    if (command == "project") {
      variables["PROJECT_NAME"] = arguments[0];
      variables.try_emplace("CMAKE_PROJECT_NAME", arguments[0]);
      variables["PROJECT_SOURCE_DIR"] = variables[cat(arguments[0], "_SOURCE_DIR")] = directory_;
    } else if (inTable("set list", command) && llvm::is_contained(arguments, "CMAKE_MODULE_PATH")) {
      for (const std::string& argument : arguments) {
        for (const StringRef path : piecesOf(argument, ';')) {
          if (isAbsolute(path)) addOnce(code_.modulePath, path);
        }
      }
    } else if (command == "set" && arguments.size() == 2 && arguments[1].size() < limits::kPathBytes) {
      variables[arguments[0]] = arguments[1];
    } else if (inTable("set unset foreach", command)) {
      variables.erase(arguments[0]);
    }
  }

  std::string includedFile(const std::string& name) const {
    for (const std::string& directory : code_.modulePath) {
      const std::string module = foldedPath(joinPath(directory, cat(name, ".cmake")));
      if (onDisk(module).type() == EntryType::File) return module;
    }
    return foldedPath(isAbsolute(name) ? name : joinPath(directory_, name));
  }

  const std::string& directory_;
  DirectoryCode& code_;
  std::set<std::string> read_;
};

const DirectoryCode& codeOf(const std::string& directory) {
  static const Memo<std::string, DirectoryCode> known;
  return known.get(directory, [&] {
    DirectoryCode code;
    for (StringRef above = directory; isAbsolute(above) && !isRoot(above);) {
      above = parentPath(above);
      if (onDisk(joinPath(above, "CMakeLists.txt")).type() != EntryType::File) continue;
      const DirectoryCode& parent = codeOf(above.str());
      code = {{}, parent.variables, parent.modulePath};
      break;
    }
    DirectoryReader(directory, code).read(joinPath(directory, "CMakeLists.txt"), 0);
    return code;
  });
}

}  // namespace

const std::vector<Call>& callsOfDirectory(const std::string& directory) {
  return codeOf(directory).calls;
}

}  // namespace linkproof
