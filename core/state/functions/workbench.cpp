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
      nameCounter(globalNameCounter(*module)), bytes(estimateModuleBytes(digest.instructions)) {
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
    validCode.insert(digest.fingerprint);
    bytes += sizeof(Body) + (2 * bytesPerMapEntry);
  }
  return body;
}

void Workbench::freezeLive(Body &body) {
  if (body.frozen)
    return;
  bytes += body.frozen.emplace(*definitions[body.position], placeholders).memory();
  if (body.parent)
    evictable.push_back(&body);
}

void Workbench::shrinkTo(size_t budget) {
  for (; bytes > budget && !evictable.empty(); evictable.pop_front())
    if (std::optional<FrozenBody> &frozen = evictable.front()->frozen) {
      bytes -= frozen->memory();
      frozen.reset();
    }
}

void Workbench::expectReturn(Body &body) {
  if (live[body.position] == &body)
    freezeLive(body);
}

Function &Workbench::makeLive(Body &body) {
  Function &function = *definitions[body.position];
  if (live[body.position] != &body) {
    if (body.frozen) {
      body.frozen->thawInto(function);
    } else {
      // An original is frozen before its first step, so this one has a parent.
      makeLive(*body.parent);
      cantFail(optimizer.run(function, body.step.functionPipeline()));
      intrinsics.absorbNewcomers();
      freezeLive(body);
    }
    live[body.position] = &body;
  }
  intrinsics.showOnlyUsedBy(function);
  return function;
}

const Function &Workbench::functionOf(Body &body) { return makeLive(body); }

bool Workbench::shellHasChanged() const {
  return module->global_size() != variableCount || globalNameCounter(*module) != nameCounter ||
         !all_of(intrinsics.newcomers(), std::mem_fn(&Function::isIntrinsic)) ||
         any_of(globals, [](const Global &global) {
           return global.object->getAlign() != global.alignment ||
                  attributesOf(*global.object) != global.attributes;
         });
}

/// Passes add globals at the end. The function's body goes too, since it may use them.
void Workbench::revertShell(Function &function) {
  for (BasicBlock &block : function)
    block.dropAllReferences();
  std::vector<GlobalValue *> added;
  append_range(added, make_pointer_range(drop_begin(module->globals(), variableCount)));
  append_range(added, intrinsics.newcomers());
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

const Workbench::Move &Workbench::advance(Body &from, const Step &step) {
  auto [known, isNew] = from.next.try_emplace(step);
  Move &move = known->second;
  if (!isNew || !step.isLocal())
    return move;
  bytes += bytesPerMapEntry;

  Function &function = makeLive(from);
  freezeLive(from);
  live[from.position] = nullptr;
  if (!errorToBool(optimizer.run(function, step.functionPipeline()).takeError()) &&
      !shellHasChanged()) {
    Digest digest = digestBody(function);
    if (validCode.contains(digest.fingerprint) || !verifyFunction(function)) {
      move = {&intern(digest, from.position, &from, step), intrinsics.absorbNewcomers()};
      live[from.position] = move.to;
      return move;
    }
  }
  revertShell(function);
  makeLive(from);
  INVARIANT(!shellHasChanged(), "A workbench always has the shell that it was made with.");
  return move;
}

} // namespace phasewalk
