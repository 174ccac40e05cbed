#include "core/state/functions/workbench.h"

#include "core/support/invariant.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace phasewalk {
namespace {

constexpr size_t bytesPerMapEntry = 64;

AttributeList attributesOf(const GlobalObject &object) {
  const auto *function = dyn_cast<Function>(&object);
  return function ? function->getAttributes() : AttributeList();
}

} // namespace

Workbench::Workbench(LiveModule copy, const ModuleDigest &digest, Optimizer &optimizer)
    : module(std::move(copy)), optimizer(optimizer), variableCount(module->global_size()),
      functionCount(module->size()), nameCounter(globalNameCounter(*module)),
      bytes(estimateModuleBytes(digest.instructions)) {
  for (GlobalObject &object : module->global_objects())
    globals.push_back({&object, object.getAlign(), attributesOf(object)});
  for (Function &function : *module) {
    if (function.isDeclaration())
      continue;
    size_t position = definitions.size();
    definitions.push_back(&function);
    originals.push_back(FrozenBody::canFreeze(function)
                            ? &intern(digest.bodies[position], position, nullptr, {})
                            : nullptr);
  }
  live = originals;
}

Workbench::Body *Workbench::original(size_t position) {
  return position < originals.size() ? originals[position] : nullptr;
}

Workbench::Body &Workbench::intern(const Digest &digest, size_t position, Body *parent,
                                   const Step &step) {
  auto [entry, isNew] = bodies.try_emplace(digest.key);
  Body &body = entry->second;
  if (isNew) {
    static_cast<Digest &>(body) = digest;
    body.position = position;
    body.parent = parent;
    body.step = step;
    bytes += sizeof(Body) + bytesPerMapEntry;
  }
  return body;
}

void Workbench::freezeLive(Body &body) {
  if (!body.frozen)
    bytes += body.frozen.emplace(*definitions[body.position], placeholders).memory();
}

void Workbench::expectReturn(Body &body) {
  if (live[body.position] == &body)
    freezeLive(body);
}

Function &Workbench::makeLive(Body &body) {
  Function &function = *definitions[body.position];
  if (live[body.position] == &body)
    return function;
  if (body.frozen) {
    body.frozen->thawInto(function);
    INVARIANT(digestBody(function).key == body.key,
              "Thawing brings back the body that was frozen.");
  } else {
    // An original is frozen before its first step, so this one has a parent.
    makeLive(*body.parent);
    cantFail(optimizer.run(function, body.step.functionPipeline()));
    freezeLive(body);
  }
  live[body.position] = &body;
  return function;
}

const Function &Workbench::functionOf(Body &body) { return makeLive(body); }

bool Workbench::shellHasChanged() const {
  return module->global_size() != variableCount || module->size() != functionCount ||
         globalNameCounter(*module) != nameCounter || any_of(globals, [](const Global &global) {
           return global.object->getAlign() != global.alignment ||
                  attributesOf(*global.object) != global.attributes;
         });
}

/// Passes add globals at the end, and by now no body uses them.
void Workbench::revertShell() {
  std::vector<GlobalValue *> added;
  append_range(added, make_pointer_range(drop_begin(module->globals(), variableCount)));
  append_range(added, make_pointer_range(drop_begin(*module, functionCount)));
  for (GlobalValue *global : added)
    global->dropAllReferences();
  for (GlobalValue *global : added)
    global->eraseFromParent();
  for (const Global &global : globals) {
    global.object->setAlignment(global.alignment);
    if (auto *function = dyn_cast<Function>(global.object))
      function->setAttributes(global.attributes);
  }
  nameCounter = globalNameCounter(*module);
}

Workbench::Body *Workbench::advance(Body &from, const Step &step) {
  auto [known, isNew] = from.next.try_emplace(step, nullptr);
  if (!isNew || !step.isLocal())
    return known->second;
  bytes += bytesPerMapEntry;

  Function &function = makeLive(from);
  freezeLive(from);
  live[from.position] = nullptr;
  if (!errorToBool(optimizer.run(function, step.functionPipeline()).takeError()) &&
      !shellHasChanged()) {
    Digest digest = digestBody(function);
    if (bodies.contains(digest.key) || !verifyFunction(function))
      return known->second = live[from.position] = &intern(digest, from.position, &from, step);
  }
  makeLive(from);
  revertShell();
  INVARIANT(!shellHasChanged(), "A workbench always has the shell that it was made with.");
  return nullptr;
}

} // namespace phasewalk
