// Does what a report's fix says, to a project's files or to a link command, with no knowledge of the case.
#pragma once

#include <regex>

#include "base/text.h"
#include "support/consumer.h"

namespace linkproof {

template <class Fixture = Consumer>
class ApplyingFixes : public Fixture {
 protected:
  using Fixture::read, Fixture::root_, Fixture::sh, Fixture::write;

  /// Each file starts with a line `--- NAME`. The other lines lose their indentation.
  void writeFiles(const std::string& directory, StringRef files) const {
    for (const StringRef file : llvm::drop_begin(llvm::split(files, "--- "))) {
      const std::vector<StringRef> all = lines(file);
      write(cat(directory, all.front()), llvm::join(llvm::drop_begin(all), "\n") + "\n");
    }
  }

  static std::string detailOf(const Result& report, StringRef label) {
    return StringRef(report.output).split(cat("\n  ", label, " ")).second.split('\n').first.trim().str();
  }

  /// Returns whether the fix had a form that can be applied. Paths start at the sources of the build in
  /// `directory`, if there is one.
  bool applyToFiles(const Result& report, const std::string& directory = "out") const {
    const std::string fix = detailOf(report, "fix");
    std::smatch match;
    const std::string where = detailOf(report, "where");
    if (!std::regex_search(where, match, std::regex(R"(^(.*):(\d+))"))) return false;
    const std::string path = sh("cd \"$(sed -n s/^CMAKE_HOME_DIRECTORY:INTERNAL=//p " + directory +
                                "/CMakeCache.txt 2>/dev/null)\"; realpath --relative-to='" + root_ + "' '" +
                                match[1].str() + "' | tr -d '\\n'");
    const std::string before = read(path);
    const auto pieces = llvm::split(before, '\n');
    Strings all(pieces.begin(), pieces.end());
    std::string& line = all.at(std::stoul(match[2]) - 1);
    applyToLine(fix, line);
    const std::regex command(R"(\b(find_\w+|target_\w+|set_\w+|enable_language|add_subdirectory)\([^)]*\))");
    std::string appended;
    for (auto each = std::sregex_iterator(fix.begin(), fix.end(), command); each != std::sregex_iterator();
         ++each) {
      if (each->str().starts_with("find_")) {
        line.insert(0, each->str() + "\n");
      } else {
        appended += each->str() + "\n";
      }
    }
    write(path, llvm::join(all, "\n") + appended);
    return read(path) != before;
  }

  static void applyToLine(const std::string& fix, std::string& line) {
    std::smatch match;
    const auto says = [&](const char* pattern) { return std::regex_search(fix, match, std::regex(pattern)); };
    const auto replace = [&](const std::string& word, const std::string& with) {
      for (size_t at = line.find(word); at != std::string::npos; at = line.find(word, at + 1)) {
        if ((at > 0 && llvm::isAlnum(line[at - 1])) || llvm::isAlnum(line[at + word.size()])) continue;
        line.replace(at, word.size(), with);
        break;
      }
    };
    if (says(R"(replace (\S+) with ([^,]+))") || says(R"(^write (static inline) in place of (inline))")) {
      fix.starts_with("write") ? replace(match[2], match[1]) : replace(match[1], match[2]);
    } else if (says(R"(^remove (#define \w+|[^ ,;]+))")) {
      replace(match[1], "");
    } else if (says(R"(^add (\w+) after (\w+)$)")) {
      replace(match[2], cat(match[2].str(), " ", match[1].str()));
    } else if (says(R"(^write (\S+::) before its name)")) {
      line = std::regex_replace(line, std::regex(R"(\w+ ?[(=])"), match[1].str() + "$&",
                                std::regex_constants::format_first_only);
    } else if (says(R"(^write (inline|static inline) before)")) {
      line.insert(0, match[1].str() + " ");
    } else if (says(R"(^add (.+) (at the end of|to) the link command)") || says(R"(: add (.+) at the end)")) {
      line += " " + match[1].str();
    } else if (says(R"(^put (lib(\w+)\.\S+) after)")) {
      line += " -l" + match[2].str();
    }
  }
};

}  // namespace linkproof
