#include "image/demangle.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Demangle/ItaniumDemangle.h>
#include <llvm/Support/Allocator.h>

#include <cmath>
#include <memory>

#include "base/limits.h"

namespace linkproof {
namespace {

namespace itanium = llvm::itanium_demangle;

// Back references let a short name stand for an endless text. This arena weighs each node as the
// parser makes it, so that such a name is never printed.
class WeighingArena {
 public:
  void reset() {}

  template <class NodeType, class... Arguments>
  NodeType* makeNode(Arguments&&... arguments) {
    size_t weight = (size_t{1} + ... + weigh(arguments));
    if (std::is_same_v<NodeType, itanium::ParameterPackExpansion>) weight *= longestPack_;
    if (std::is_same_v<NodeType, itanium::ForwardTemplateReference>) weight = limits::kDemangledNodes / 16;
    if constexpr (std::is_same_v<NodeType, itanium::ParameterPack>)
      longestPack_ = std::max({longestPack_, arguments.size()...});
    auto* node = new (memory_.Allocate<NodeType>()) NodeType(std::forward<Arguments>(arguments)...);
    weights_[node] = std::min(weight, limits::kDemangledNodes);
    tooHeavy_ = tooHeavy_ || weight >= limits::kDemangledNodes;
    return node;
  }

  void* allocateNodeArray(size_t size) {
    return static_cast<void*>(memory_.Allocate<itanium::Node*>(size + 1));
  }
  bool tooHeavy() const { return tooHeavy_; }

 private:
  template <class Argument>
  size_t weigh(const Argument& argument) const {
    size_t weight = 0;
    if constexpr (std::is_convertible_v<Argument, const itanium::Node*>) {
      weight = weights_.lookup(argument);
    } else if constexpr (std::is_same_v<Argument, itanium::NodeArray>) {
      for (const itanium::Node* node : argument) weight += weights_.lookup(node);
    }
    return weight;
  }

  llvm::BumpPtrAllocator memory_;
  llvm::DenseMap<const itanium::Node*, size_t> weights_;
  size_t longestPack_ = 1;
  bool tooHeavy_ = false;
};

using MallocedText = std::unique_ptr<char, decltype(&std::free)>;

std::string adopt(char* text) {
  const MallocedText owner(text, std::free);
  return text != nullptr ? text : "";
}

bool isSafeItanium(StringRef symbol) {
  if (!inTable("_Z* __Z*", symbol) || symbol.size() > limits::kDemangledInputBytes) return false;
  itanium::ManglingParser<WeighingArena> parser(symbol.begin(), symbol.end());
  return parser.parse() != nullptr && !parser.ASTAllocator.tooHeavy();
}

// In MSVC's scheme each digit may repeat a template, and each level of templates multiplies that.
bool isSafeMsvc(StringRef symbol) {
  if (!symbol.starts_with("?") || symbol.size() > limits::kDemangledInputBytes) return false;
  const auto levels = static_cast<double>(symbol.count("?$") + symbol.count("P6") + 1);
  const auto digits = static_cast<double>(llvm::count_if(symbol, llvm::isDigit));
  return std::pow(digits / levels + 1, levels) < limits::kDemangledNodes;
}

std::string msvcText(StringRef symbol) {
  const auto flags = static_cast<llvm::MSDemangleFlags>(
      llvm::MSDF_NoAccessSpecifier | llvm::MSDF_NoCallingConvention | llvm::MSDF_NoReturnType |
      llvm::MSDF_NoMemberType | llvm::MSDF_NoVariableType);
  return isSafeMsvc(symbol) ? adopt(llvm::microsoftDemangle(symbol, nullptr, nullptr, flags)) : "";
}

std::optional<Declaration> msvcDeclaration(StringRef symbol) {
  const std::string text = msvcText(symbol);
  if (text.empty()) return std::nullopt;
  size_t depth = 0;
  for (size_t index = text.rfind(')') + 1; index-- > 0;) {
    if (text[index] == ')') ++depth;
    if (text[index] == '(' && --depth == 0) return Declaration{text.substr(0, index), text.substr(index)};
  }
  return Declaration{text, std::nullopt};
}

}  // namespace

bool isMangled(StringRef symbol) {
  return inTable("_Z* __Z* ?*", symbol);
}

std::string demangled(StringRef symbol) {
  const std::string text = isSafeItanium(symbol) ? adopt(llvm::itaniumDemangle(symbol)) : msvcText(symbol);
  return text.empty() ? symbol.str() : text;
}

std::string sourceName(Format format, StringRef symbol) {
  return isMangled(symbol) ? demangled(symbol) : undecorated(format, symbol).str();
}

std::optional<Declaration> declarationOf(StringRef symbol) {
  if (!isSafeItanium(symbol)) return msvcDeclaration(symbol);
  const std::string terminated = symbol.str();
  llvm::ItaniumPartialDemangler parts;
  if (parts.partialDemangle(terminated.c_str())) return std::nullopt;
  const std::string whole = adopt(parts.finishDemangle(nullptr, nullptr));
  if (!parts.isFunction()) return Declaration{whole, std::nullopt};
  const std::string qualifiers = parts.hasFunctionQualifiers() ? whole.substr(whole.rfind(')') + 1) : "";
  return Declaration{adopt(parts.getFunctionName(nullptr, nullptr)),
                     adopt(parts.getFunctionParameters(nullptr, nullptr)) + qualifiers};
}

bool hasInternalLinkage(StringRef symbol) {
  return isMangled(symbol) && symbol.contains("12_GLOBAL__N_1");
}

}  // namespace linkproof
