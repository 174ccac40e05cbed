// The options of LLVM that a state has set with `option<...>` steps.
//
// LLVM's options hold for the whole process, but a state's must hold only for that state. So they
// are written into the module, where every hash and cache key covers them:
//
//   !phasewalk.options = !{!0}
//   !0 = !{!"inline-threshold=25"}
//
// They are handed to LLVM only while a pass or the back end runs on that module.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk {

/// A setting is `NAME` or `NAME=VALUE`.
inline llvm::StringRef nameOfSetting(llvm::StringRef setting) { return setting.split('=').first; }

/// Whether the LLVM in this instance has the option. A back end's options come with that back end.
bool isKnownOption(llvm::StringRef name);

/// Fails if the option is one that no step may set, such as one that only prints.
llvm::Error refuseUnfitOption(llvm::StringRef name);

/// The module's settings, in the order of their names.
std::vector<llvm::StringRef> settingsOf(const llvm::Module &module);

/// Adds the setting, or fails and leaves the module as it was.
llvm::Error addSetting(llvm::Module &module, llvm::StringRef setting);

void removeSettings(llvm::Module &module);

/// Gives LLVM a module's settings for as long as it lives.
class OptionsInForce {
public:
  static llvm::Expected<OptionsInForce> of(llvm::ArrayRef<llvm::StringRef> settings);
  static llvm::Expected<OptionsInForce> of(const llvm::Module &module) {
    return of(settingsOf(module));
  }
  OptionsInForce() = default;
  OptionsInForce(OptionsInForce &&other) noexcept : text(std::exchange(other.text, {})) {}
  ~OptionsInForce();

  /// Equal for equal settings. Whatever LLVM builds under them may be kept only under this key.
  const std::string &key() const { return text; }

private:
  std::string text;
};

} // namespace phasewalk
