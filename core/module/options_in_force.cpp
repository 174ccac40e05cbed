#include "core/module/options_in_force.h"

#include "core/support/error.h"
#include "core/support/llvm_release.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace phasewalk {
namespace {

constexpr StringLiteral listName = "phasewalk.options";

cl::Option *findOption(StringRef name) { return cl::getRegisteredOptions().lookup(name); }

Error applySetting(StringRef setting) {
  auto [name, value] = setting.split('=');
  TRY(refuseUnfitOption(name));
  cl::Option *option = findOption(name);
  if (!option)
    return stepError(THIS_LLVM " has no option '" + name.take_front(80) + "' for this target.");
  if (option->getValueExpectedFlag() == cl::ValueRequired && value.empty())
    return stepError("The option " + name + " needs a value, as in option<" + name + "=1>.");
  SmallVector<StringRef> values;
  value.split(values, ',', option->getMiscFlags() & cl::CommaSeparated ? -1 : 0);
  for (StringRef each : values)
    if (option->addOccurrence(0, name, each))
      return stepError("'" + each.take_front(80) + "' is not a value of the option " + name + ".");
  return Error::success();
}

} // namespace

bool isKnownOption(StringRef name) { return findOption(name) != nullptr; }

Error refuseUnfitOption(StringRef name) {
  static const Regex reports("^(h|help.*|version|debug.*|stats.*|time-.*|pass-remarks.*|"
                             "(.*-)?(print|view|dump)(-.*)?)$");
  static const Regex usesFiles("(file|filename|path|dir)$");
  // LLVM keeps these in variables of its own, so they would outlast the state.
  static const Regex lingers("^(regalloc|opt-bisect-limit|(start|stop)-(before|after))$");
  StringRef reason = reports.match(name)     ? "it only reports, and changes no code"
                     : usesFiles.match(name) ? "it names a file, and passes have none here"
                     : lingers.match(name)   ? "LLVM cannot set it back afterwards"
                                             : "";
  if (reason.empty())
    return Error::success();
  return inputError("The option " + name.take_front(80) + " cannot be a step: " + reason + ".");
}

std::vector<StringRef> settingsOf(const Module &module) {
  std::vector<StringRef> settings;
  if (const NamedMDNode *list = module.getNamedMetadata(listName))
    for (const MDNode *node : list->operands())
      for (const MDOperand &operand : node->operands())
        if (const auto *text = dyn_cast_or_null<MDString>(operand))
          settings.push_back(text->getString());
  return settings;
}

Error addSetting(Module &module, StringRef setting) {
  TRY(OptionsInForce::of(setting).takeError());
  StringRef name = nameOfSetting(setting);
  // An option that takes a list gains an item. Any other gets a new value.
  bool isList = findOption(name)->getNumOccurrencesFlag() == cl::ZeroOrMore;
  std::vector<StringRef> settings = settingsOf(module);
  llvm::erase_if(settings, [&](StringRef other) {
    return isList ? other == setting : nameOfSetting(other) == name;
  });
  settings.push_back(setting);
  // In a fixed order, so that the same options make the same state.
  stable_sort(settings,
              [](StringRef a, StringRef b) { return nameOfSetting(a) < nameOfSetting(b); });

  LLVMContext &context = module.getContext();
  SmallVector<Metadata *> texts;
  for (StringRef each : settings)
    texts.push_back(MDString::get(context, each));
  NamedMDNode *list = module.getOrInsertNamedMetadata(listName);
  list->clearOperands();
  list->addOperand(MDNode::get(context, texts));
  return Error::success();
}

void removeSettings(Module &module) {
  if (NamedMDNode *list = module.getNamedMetadata(listName))
    list->eraseFromParent();
}

Expected<OptionsInForce> OptionsInForce::of(ArrayRef<StringRef> settings) {
  OptionsInForce options;
  for (StringRef setting : settings) {
    options.text += (setting + " ").str();
    TRY(applySetting(setting));
  }
  return options;
}

OptionsInForce::~OptionsInForce() {
  // All of them, since one option can be another's alias, or set others in turn.
  if (!text.empty())
    cl::ResetAllOptionOccurrences();
}

} // namespace phasewalk
